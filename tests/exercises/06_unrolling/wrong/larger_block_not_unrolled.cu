// stage: technique
// says: too many threads
// function: reduce_unrolling2
// The chunk is twice as long because the block is, and each thread still loads one value.
#include "cuda_check.h"

__global__ void reduce_unrolling2_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x, count = min(n - (int)blockIdx.x * 512, 512);
    int *chunk = data + blockIdx.x * 512;
    for (int half = 256; half > 0; half /= 2) {
        if (t < half && t + half < count) chunk[t] += chunk[t + half];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_unrolling2(int *data, int *partial, int n) {
    reduce_unrolling2_kernel<<<(n + 511) / 512, 512>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
