// Loads two doubles at a time, adds up with shuffles, and sizes the grid from the SM count.
#include "cuda_check.h"

// Lane 0 gets the sum of the warp's values.
__device__ double warp_sum(double value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

// Thread 0 gets the sum of the block's values.
__device__ double block_sum(double value) {
    __shared__ double warp_sums[32];
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    value = warp_sum(value);
    if (lane == 0) warp_sums[warp] = value;
    __syncthreads();
    return warp == 0 ? warp_sum(lane < blockDim.x / 32 ? warp_sums[lane] : 0) : 0;
}

__global__ void ddot_kernel(const double *x, const double *y, double *result, int n) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = thread == 0 && n % 2 == 1 ? x[n - 1] * y[n - 1] : 0;
    for (int i = thread; i < n / 2; i += gridDim.x * blockDim.x) {
        double2 p = ((const double2 *)x)[i], q = ((const double2 *)y)[i];
        sum += p.x * q.x + p.y * q.y;
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(result, sum);
}

void ddot(const double *x, const double *y, double *result, int n) {
    int sms;
    CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    CUDA_CHECK(cudaMemset(result, 0, sizeof(double)));
    ddot_kernel<<<4 * sms, 512>>>(x, y, result, n);
    CUDA_CHECK_LAUNCH();
}
