// Blocks of 128 threads load four values at a time, and add up with shuffles.
#include "cuda_check.h"

// Lane 0 gets the sum of the warp's values.
__device__ int warp_sum(int value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

// Thread 0 gets the sum of the block's values.
__device__ int block_sum(int value) {
    __shared__ int warp_sums[32];
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    value = warp_sum(value);
    if (lane == 0) warp_sums[warp] = value;
    __syncthreads();
    return warp == 0 ? warp_sum(lane < blockDim.x / 32 ? warp_sums[lane] : 0) : 0;
}

// The sum of the four values from `first` on, or of as many as there are.
__device__ int sum_of_four(const int *data, int first, int n) {
    int4 four = make_int4(0, 0, 0, 0);
    if (first + 4 <= n) {
        four = *(const int4 *)(data + first);
    } else {
        for (int i = first; i < n; i++)
            four.x += data[i];
    }
    return four.x + four.y + four.z + four.w;
}

template <int FACTOR>
__global__ void reduce_kernel(const int *data, int *partial, int n) {
    int first = blockIdx.x * FACTOR * 256 + 4 * threadIdx.x;
    int sum = 0;
#pragma unroll
    for (int k = 0; k < FACTOR / 2; k++)
        sum += sum_of_four(data, first + k * 512, n);
    sum = block_sum(sum);
    if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

template <int FACTOR>
static void reduce(const int *data, int *partial, int n) {
    reduce_kernel<FACTOR><<<(n + FACTOR * 256 - 1) / (FACTOR * 256), 128>>>(data, partial, n);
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
