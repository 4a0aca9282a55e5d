// stage: safety
// says: error: out-of-bounds
// says: reads data[128]
// function: reduce_interleaved
// The tree takes every chunk to be whole, and runs past the end of the last one.
#include "cuda_check.h"

__global__ void reduce_interleaved_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 256;
    int *chunk = data + first;
    for (int stride = 128; stride > 0; stride /= 2) {
        if (t < stride) chunk[t] += chunk[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_interleaved(int *data, int *partial, int n) {
    reduce_interleaved_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
