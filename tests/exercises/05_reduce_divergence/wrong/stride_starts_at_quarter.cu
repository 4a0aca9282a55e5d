// stage: output
// says: reduce_interleaved is wrong
// says: partial[0]
// function: reduce_interleaved
// The first stride should be half the block, so the upper half of each chunk is left out.
#include "cuda_check.h"

__global__ void reduce_interleaved_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 256;
    int *chunk = data + first;
    int count = min(n - first, 256);
    for (int stride = 64; stride > 0; stride /= 2) {
        if (t < stride && t + stride < count) chunk[t] += chunk[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_interleaved(int *data, int *partial, int n) {
    reduce_interleaved_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
