// stage: technique
// says: too many threads
// There is no grid-stride loop, so every 256 elements pay for a tree and an atomic.
#include "cuda_check.h"

__global__ void ddot_kernel(const double *x, const double *y, double *result, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = i < n ? x[i] * y[i] : 0.0;

    __shared__ double cache[256];
    int t = threadIdx.x;
    cache[t] = sum;
    __syncthreads();
    for (int half = 128; half > 0; half /= 2) {
        if (t < half) cache[t] += cache[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(result, cache[0]);
}

void ddot(const double *x, const double *y, double *result, int n) {
    CUDA_CHECK(cudaMemset(result, 0, sizeof *result));
    ddot_kernel<<<(n + 255) / 256, 256>>>(x, y, result, n);
    CUDA_CHECK_LAUNCH();
}
