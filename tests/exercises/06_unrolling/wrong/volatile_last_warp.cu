// stage: safety
// says: error: race
// says: volatile does not keep threads in step
// function: reduce_unroll_warps8
// The last warp relies on its lanes moving in lockstep. volatile makes no lane wait for another.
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
        volatile int *v = sums;
        v[t] += v[t + 32];
        v[t] += v[t + 16];
        v[t] += v[t + 8];
        v[t] += v[t + 4];
        v[t] += v[t + 2];
        v[t] += v[t + 1];
    }
    if (t == 0) partial[blockIdx.x] = sums[0];
}

void reduce_unroll_warps8(int *data, int *partial, int n) {
    reduce_unroll_warps8_kernel<<<(n + 2047) / 2048, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
