// stage: output
// says: error: race
// says: blocks run in no fixed order
// says: check the index
// function: reduce_neighbored_less
// A pair is tested against the end of data but not the end of the chunk, so a block adds to the
// next block's values.
#include "cuda_check.h"

__global__ void reduce_neighbored_less_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 256;
    int *chunk = data + first;
    int count = n - first;
    for (int stride = 1; stride < 256; stride *= 2) {
        int i = 2 * stride * t;
        if (i + stride < count) chunk[i] += chunk[i + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_neighbored_less(int *data, int *partial, int n) {
    reduce_neighbored_less_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
