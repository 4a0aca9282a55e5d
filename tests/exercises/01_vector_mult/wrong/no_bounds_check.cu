// stage: safety
// says: error: out-of-bounds
// says: but a has only 1 element
// function: vector_mult
// The spare threads of the last block read and write past the ends of the arrays.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] * b[i];
}

void vector_mult(const int *a, const int *b, int *c, int n) {
    vector_mult_kernel<<<(n + 255) / 256, 256>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
}
