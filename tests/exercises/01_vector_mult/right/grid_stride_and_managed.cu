// A grid-stride loop over a grid sized from the SM count. The host function uses managed memory.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *__restrict__ a, const int *__restrict__ b,
                                   int *__restrict__ c, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = a[i] * b[i];
}

void vector_mult(const int *a, const int *b, int *c, int n) {
    int sms;
    CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    vector_mult_kernel<<<32 * sms, 256>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
}

void vector_mult_host(const int *a, const int *b, int *c, int n) {
    size_t bytes = n * sizeof(int);
    int *managed_a, *managed_b, *managed_c;
    CUDA_CHECK(cudaMallocManaged(&managed_a, bytes));
    CUDA_CHECK(cudaMallocManaged(&managed_b, bytes));
    CUDA_CHECK(cudaMallocManaged(&managed_c, bytes));
    memcpy(managed_a, a, bytes);
    memcpy(managed_b, b, bytes);
    vector_mult(managed_a, managed_b, managed_c, n);
    CUDA_CHECK(cudaDeviceSynchronize());
    memcpy(c, managed_c, bytes);
    CUDA_CHECK(cudaFree(managed_a));
    CUDA_CHECK(cudaFree(managed_b));
    CUDA_CHECK(cudaFree(managed_c));
}
