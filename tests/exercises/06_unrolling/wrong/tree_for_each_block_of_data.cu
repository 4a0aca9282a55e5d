// stage: technique
// says: too many waits of a warp at a barrier
// function: reduce_unrolling4
// The chunk is four blocks long, but the tree is still climbed for each of them.
#include "cuda_check.h"

__global__ void reduce_unrolling4_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x, sum = 0;
    for (int first = blockIdx.x * 1024; first < min(n, (int)blockIdx.x * 1024 + 1024);
         first += 256) {
        int *part = data + first;
        for (int half = 128; half > 0; half /= 2) {
            if (t < half && first + t + half < n) part[t] += part[t + half];
            __syncthreads();
        }
        if (t == 0) sum += part[0];
    }
    if (t == 0) partial[blockIdx.x] = sum;
}

void reduce_unrolling4(int *data, int *partial, int n) {
    reduce_unrolling4_kernel<<<(n + 1023) / 1024, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
