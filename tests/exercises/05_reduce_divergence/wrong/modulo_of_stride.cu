// stage: safety
// says: error: race
// says: data[
// function: reduce_neighbored
// Threads at every multiple of stride work, not every second one, so some change a value that
// another is reading.
#include "cuda_check.h"

__global__ void reduce_neighbored_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 256;
    int *chunk = data + first;
    int count = min(n - first, 256);
    for (int stride = 1; stride < 256; stride *= 2) {
        if (t % stride == 0 && t + stride < count) chunk[t] += chunk[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_neighbored(int *data, int *partial, int n) {
    reduce_neighbored_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
