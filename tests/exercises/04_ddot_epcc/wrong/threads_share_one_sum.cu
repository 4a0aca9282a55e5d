// stage: output
// says: error: race
// says: reads block_sum
// All the threads of a block add to one shared variable at once, with no atomic.
#include "cuda_check.h"

__global__ void ddot_kernel(const double *x, const double *y, double *result, int n) {
    __shared__ double block_sum;
    int t = threadIdx.x;
    if (t == 0) block_sum = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        block_sum += x[i] * y[i];
    __syncthreads();
    if (t == 0) atomicAdd(result, block_sum);
}

void ddot(const double *x, const double *y, double *result, int n) {
    CUDA_CHECK(cudaMemset(result, 0, sizeof(double)));
    ddot_kernel<<<min((n + 255) / 256, 1024), 256>>>(x, y, result, n);
    CUDA_CHECK_LAUNCH();
}
