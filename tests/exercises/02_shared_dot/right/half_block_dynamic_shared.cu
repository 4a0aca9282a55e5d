// A block of 128 threads takes a chunk, two products each, with its tree in dynamic shared memory.
#include "cuda_check.h"

__global__ void shared_dot_kernel(const int *a, const int *b, int *partial, int n) {
    extern __shared__ int cache[];
    int t = threadIdx.x;
    int i = blockIdx.x * 256 + t, j = i + 128;
    cache[t] = (i < n ? a[i] * b[i] : 0) + (j < n ? a[j] * b[j] : 0);
    for (int half = 64; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) cache[t] += cache[t + half];
    }
    // Thread 0 made the last addition itself, so it needs no barrier to read the sum.
    if (t == 0) partial[blockIdx.x] = cache[0];
}

void shared_dot(const int *a, const int *b, int *partial, int n) {
    shared_dot_kernel<<<(n + 255) / 256, 128, 128 * sizeof(int)>>>(a, b, partial, n);
    CUDA_CHECK_LAUNCH();
}
