// stage: safety
// says: error: barrier
// says: the same barrier
// function: reduce_neighbored_less
// Threads with no pair skip the barrier in the loop, and wait at the one after it while the others
// are still inside.
#include "cuda_check.h"

__global__ void reduce_neighbored_less_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 256;
    int *chunk = data + first;
    int count = min(n - first, 256);
    for (int stride = 1; stride < 256; stride *= 2) {
        int i = 2 * stride * t;
        if (i + stride >= count) continue;
        chunk[i] += chunk[i + stride];
        __syncthreads();
    }
    __syncthreads();
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_neighbored_less(int *data, int *partial, int n) {
    reduce_neighbored_less_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
