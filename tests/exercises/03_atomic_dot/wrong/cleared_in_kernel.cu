// stage: safety
// says: error: race
// says: blocks run in no fixed order
// Block 0 clears *result, but other blocks may have added to it by then.
#include "cuda_check.h"

__global__ void atomic_dot_kernel(const int *a, const int *b, int *result, int n) {
    __shared__ int products[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) *result = 0;
    products[threadIdx.x] = i < n ? a[i] * b[i] : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        int sum = 0;
        for (int t = 0; t < 256; t++)
            sum += products[t];
        atomicAdd(result, sum);
    }
}

void atomic_dot(const int *a, const int *b, int *result, int n) {
    atomic_dot_kernel<<<(n + 255) / 256, 256>>>(a, b, result, n);
    CUDA_CHECK_LAUNCH();
}
