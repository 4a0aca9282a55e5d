// stage: output
// says: wrong with n = 33
// says: partial[0]
// function: reduce_unroll_warps8
// The tree stops with 64 sums left, but the shuffles add up only the first 32.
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
    if (t >= 32) return;
    sum = sums[t];
    for (int stride = 16; stride > 0; stride /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, stride);
    if (t == 0) partial[blockIdx.x] = sum;
}

void reduce_unroll_warps8(int *data, int *partial, int n) {
    reduce_unroll_warps8_kernel<<<(n + 2047) / 2048, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
