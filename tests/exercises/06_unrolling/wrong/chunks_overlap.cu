// stage: output
// says: reduce_unrolling4 is wrong
// says: partial[1]
// function: reduce_unrolling4
// Chunks are four blocks long but start only one block apart.
#include "cuda_check.h"

__global__ void reduce_unrolling4_kernel(int *data, int *partial, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x;
    int first = blockIdx.x * 256 + t;
    int sum = 0;
    for (int k = 0; k < 4; k++)
        if (first + k * 256 < n) sum += data[first + k * 256];
    sums[t] = sum;
    __syncthreads();
    for (int stride = 128; stride > 0; stride /= 2) {
        if (t < stride) sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = sums[0];
}

void reduce_unrolling4(int *data, int *partial, int n) {
    reduce_unrolling4_kernel<<<(n + 1023) / 1024, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
