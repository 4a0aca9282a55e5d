// stage: output
// says: was never written
// function: vector_mult_host
// The products are made on the device, and freed there.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] * b[i];
}

void vector_mult_host(const int *a, const int *b, int *c, int n) {
    size_t bytes = n * sizeof(int);
    int *device_a, *device_b, *device_c;
    CUDA_CHECK(cudaMalloc(&device_a, bytes));
    CUDA_CHECK(cudaMalloc(&device_b, bytes));
    CUDA_CHECK(cudaMalloc(&device_c, bytes));
    CUDA_CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));
    vector_mult_kernel<<<(n + 255) / 256, 256>>>(device_a, device_b, device_c, n);
    CUDA_CHECK_LAUNCH();
    CUDA_CHECK(cudaFree(device_a));
    CUDA_CHECK(cudaFree(device_b));
    CUDA_CHECK(cudaFree(device_c));
}
