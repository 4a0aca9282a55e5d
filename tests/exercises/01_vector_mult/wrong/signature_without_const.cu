// stage: build
// says: not quite as the contract declares it
// says: vector_mult(int*, int*, int*, int)
// function: vector_mult
// Without const, this is another function than the one that the contract declares.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] * b[i];
}

void vector_mult(int *a, int *b, int *c, int n) {
    vector_mult_kernel<<<(n + 255) / 256, 256>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
}
