// stage: output
// says: error: race
// says: data[
// function: reduce_interleaved
// Nothing makes a step wait for the step before. Global memory needs barriers as shared memory
// does.
#include "cuda_check.h"

__global__ void reduce_interleaved_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 256;
    int *chunk = data + first;
    int count = min(n - first, 256);
    for (int stride = 128; stride > 0; stride /= 2) {
        if (t < stride && t + stride < count) chunk[t] += chunk[t + stride];
    }
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_interleaved(int *data, int *partial, int n) {
    reduce_interleaved_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
