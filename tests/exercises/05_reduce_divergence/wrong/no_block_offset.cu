// stage: output
// says: wrong with n = 257
// says: partial[1]
// function: reduce_neighbored
// Every block works on the first chunk of data, not on its own.
#include "cuda_check.h"

__global__ void reduce_neighbored_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 256;
    int *chunk = data;
    int count = min(n - first, 256);
    for (int stride = 1; stride < 256; stride *= 2) {
        if (t % (2 * stride) == 0 && t + stride < count) chunk[t] += chunk[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_neighbored(int *data, int *partial, int n) {
    reduce_neighbored_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
