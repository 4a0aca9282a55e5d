// stage: safety
// says: error: race
// says: sums[
// function: reduce_unroll_warps8
// All 32 lanes add in every step, so within a step one lane writes the slot that another reads.
#include "cuda_check.h"

__global__ void reduce_unroll_warps8_kernel(int *data, int *partial, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x;
    int first = blockIdx.x * 8 * 256 + t;
    int sum = 0;
    for (int k = 0; k < 8; k++)
        if (first + k * 256 < n) sum += data[first + k * 256];
    sums[t] = sum;
    __syncthreads();
    for (int stride = 128; stride > 32; stride /= 2) {
        if (t < stride) sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t < 32) {
        for (int stride = 32; stride > 0; stride /= 2) {
            sums[t] += sums[t + stride];
            __syncwarp();
        }
    }
    if (t == 0) partial[blockIdx.x] = sums[0];
}

void reduce_unroll_warps8(int *data, int *partial, int n) {
    reduce_unroll_warps8_kernel<<<(n + 2047) / 2048, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
