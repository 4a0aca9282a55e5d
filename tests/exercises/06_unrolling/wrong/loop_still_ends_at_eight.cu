// stage: output
// says: reduce_unrolling16 is wrong
// says: partial[0]
// function: reduce_unrolling16
// One 8 of the copied kernel was not changed, so half of each chunk is left out.
#include "cuda_check.h"

__global__ void reduce_unrolling16_kernel(int *data, int *partial, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x;
    int first = blockIdx.x * 16 * 256 + t;
    int sum = 0;
    for (int k = 0; k < 8; k++)
        if (first + k * 256 < n) sum += data[first + k * 256];
    sums[t] = sum;
    __syncthreads();
    for (int stride = 128; stride > 0; stride /= 2) {
        if (t < stride) sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = sums[0];
}

void reduce_unrolling16(int *data, int *partial, int n) {
    reduce_unrolling16_kernel<<<(n + 4095) / 4096, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
