// stage: technique
// says: touches 32 sectors where 8 would do
// Each thread takes 64 elements in a row, as a CPU thread would.
#include "cuda_check.h"

__global__ void ddot_kernel(const double *x, const double *y, double *result, int n) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 64;
    double sum = 0.0;
    for (int i = first; i < min(n, first + 64); i++)
        sum += x[i] * y[i];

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
    ddot_kernel<<<(n + 16383) / 16384, 256>>>(x, y, result, n);
    CUDA_CHECK_LAUNCH();
}
