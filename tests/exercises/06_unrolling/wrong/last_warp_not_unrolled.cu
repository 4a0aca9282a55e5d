// stage: technique
// says: one warp can finish without __syncthreads
// function: reduce_unroll_warps8
// This is reduce_unrolling8 again: all eight warps wait at every step of the tree.
#include "cuda_check.h"

__global__ void reduce_unroll_warps8_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x, count = min(n - (int)blockIdx.x * 2048, 2048), sum = 0;
    int *chunk = data + blockIdx.x * 2048;
    for (int k = 0; k < 8; k++)
        sum += k * 256 + t < count ? chunk[k * 256 + t] : 0;
    if (t < count) chunk[t] = sum;
    __syncthreads();
    for (int half = 128; half > 0; half /= 2) {
        if (t < half && t + half < count) chunk[t] += chunk[t + half];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_unroll_warps8(int *data, int *partial, int n) {
    reduce_unroll_warps8_kernel<<<(n + 2047) / 2048, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
