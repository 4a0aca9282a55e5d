// stage: safety
// says: error: out-of-bounds
// says: writes partial[1]
// function: reduce_unrolling4
// There is still a block for every 256 values, and the spare blocks write past the end of partial.
#include "cuda_check.h"

__global__ void reduce_unrolling4_kernel(int *data, int *partial, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x;
    int first = blockIdx.x * 4 * 256 + t;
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
    reduce_unrolling4_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
