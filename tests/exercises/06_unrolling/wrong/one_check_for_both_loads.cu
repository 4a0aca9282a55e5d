// stage: output
// says: wrong with n = 1:
// says: it is zero
// function: reduce_unrolling2
// A thread whose second value lies past the end drops its first value too.
#include "cuda_check.h"

__global__ void reduce_unrolling2_kernel(int *data, int *partial, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x;
    int first = blockIdx.x * 2 * 256 + t;
    int sum = 0;
    if (first + 256 < n) sum = data[first] + data[first + 256];
    sums[t] = sum;
    __syncthreads();
    for (int stride = 128; stride > 0; stride /= 2) {
        if (t < stride) sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = sums[0];
}

void reduce_unrolling2(int *data, int *partial, int n) {
    reduce_unrolling2_kernel<<<(n + 511) / 512, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
