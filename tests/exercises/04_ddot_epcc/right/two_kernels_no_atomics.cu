// A grid of constant size leaves a sum for each block, and a second kernel adds those in a fixed
// order. So the answer has the same bits on every run.
#include "cuda_check.h"

#define BLOCKS 1024

__device__ double block_sums[BLOCKS];

// Returns the sum of the values of a block of 256 threads.
__device__ double tree_sum(double value) {
    __shared__ double sums[256];
    int t = threadIdx.x;
    sums[t] = value;
    __syncthreads();
    for (int half = 128; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    return sums[0];
}

__global__ void ddot_kernel(const double *x, const double *y, int n) {
    double sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += BLOCKS * 256)
        sum = fma(x[i], y[i], sum);
    sum = tree_sum(sum);
    if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

__global__ void finish_kernel(double *result) {
    double sum = 0;
    for (int i = threadIdx.x; i < BLOCKS; i += 256)
        sum += block_sums[i];
    sum = tree_sum(sum);
    if (threadIdx.x == 0) *result = sum;
}

void ddot(const double *x, const double *y, double *result, int n) {
    ddot_kernel<<<BLOCKS, 256>>>(x, y, n);
    CUDA_CHECK_LAUNCH();
    finish_kernel<<<1, 256>>>(result);
    CUDA_CHECK_LAUNCH();
}
