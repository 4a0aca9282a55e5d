// stage: output
// says: error: uninitialized
// says: result[0], but only 4 of its 8 bytes were written
// The size was copied from the integer version, and covers only half of a double.
#include "cuda_check.h"

__global__ void ddot_kernel(const double *x, const double *y, double *result, int n) {
    __shared__ double sums[256];
    int t = threadIdx.x;
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        sum += x[i] * y[i];
    sums[t] = sum;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(result, sums[0]);
}

void ddot(const double *x, const double *y, double *result, int n) {
    CUDA_CHECK(cudaMemset(result, 0, sizeof(int)));
    ddot_kernel<<<min((n + 255) / 256, 1024), 256>>>(x, y, result, n);
    CUDA_CHECK_LAUNCH();
}
