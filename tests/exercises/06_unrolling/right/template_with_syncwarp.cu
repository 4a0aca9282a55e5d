// One template for every factor, with the tree in shared memory and __syncwarp in the last warp.
#include "cuda_check.h"

template <int FACTOR>
__global__ void reduce_kernel(const int *data, int *partial, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x;
    int sum = 0;
#pragma unroll
    for (int k = 0; k < FACTOR; k++) {
        int i = (blockIdx.x * FACTOR + k) * 256 + t;
        sum += i < n ? data[i] : 0;
    }
    sums[t] = sum;
    __syncthreads();
    for (int stride = 128; stride > 32; stride /= 2) {
        if (t < stride) sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t >= 32) return;
    for (int stride = 32; stride > 0; stride /= 2) {
        if (t < stride) sums[t] += sums[t + stride];
        __syncwarp();
    }
    if (t == 0) partial[blockIdx.x] = sums[0];
}

template <int FACTOR>
static void reduce(const int *data, int *partial, int n) {
    reduce_kernel<FACTOR><<<(n + FACTOR * 256 - 1) / (FACTOR * 256), 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}

void reduce_unrolling2(int *data, int *partial, int n) {
    reduce<2>(data, partial, n);
}

void reduce_unrolling4(int *data, int *partial, int n) {
    reduce<4>(data, partial, n);
}

void reduce_unrolling8(int *data, int *partial, int n) {
    reduce<8>(data, partial, n);
}

void reduce_unrolling16(int *data, int *partial, int n) {
    reduce<16>(data, partial, n);
}

void reduce_unroll_warps8(int *data, int *partial, int n) {
    reduce<8>(data, partial, n);
}
