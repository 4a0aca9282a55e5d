// stage: technique
// says: too many atomics
// The queue has only moved, from global to shared memory.
#include "cuda_check.h"

__global__ void atomic_dot_kernel(const int *a, const int *b, int *result, int n) {
    __shared__ int sum;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    if (i < n) atomicAdd(&sum, a[i] * b[i]);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(result, sum);
}

void atomic_dot(const int *a, const int *b, int *result, int n) {
    CUDA_CHECK(cudaMemset(result, 0, sizeof *result));
    atomic_dot_kernel<<<(n + 255) / 256, 256>>>(a, b, result, n);
    CUDA_CHECK_LAUNCH();
}
