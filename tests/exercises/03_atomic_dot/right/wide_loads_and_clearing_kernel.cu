// Each thread takes four elements as an int4, the block adds up as a tree, and a kernel of its own
// clears the result.
#include "cuda_check.h"

__global__ void clear_kernel(int *result) {
    *result = 0;
}

__global__ void atomic_dot_kernel(const int *a, const int *b, int *result, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x;
    int first = 4 * (blockIdx.x * blockDim.x + t);
    int sum = 0;
    if (first + 4 <= n) {
        int4 p = *(const int4 *)(a + first), q = *(const int4 *)(b + first);
        sum = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
    } else {
        for (int i = first; i < n; i++)
            sum += a[i] * b[i];
    }
    sums[t] = sum;
    __syncthreads();
    for (int half = 128; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(result, sums[0]);
}

void atomic_dot(const int *a, const int *b, int *result, int n) {
    clear_kernel<<<1, 1>>>(result);
    CUDA_CHECK_LAUNCH();
    atomic_dot_kernel<<<(n + 1023) / 1024, 256>>>(a, b, result, n);
    CUDA_CHECK_LAUNCH();
}
