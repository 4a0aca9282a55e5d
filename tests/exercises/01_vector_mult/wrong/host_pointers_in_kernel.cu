// stage: output
// says: error: bad-pointer
// says: which is host memory
// function: vector_mult_host
// The kernel is handed host memory, which the device cannot use.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] * b[i];
}

void vector_mult_host(const int *a, const int *b, int *c, int n) {
    vector_mult_kernel<<<(n + 255) / 256, 256>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
    CUDA_CHECK(cudaDeviceSynchronize());
}
