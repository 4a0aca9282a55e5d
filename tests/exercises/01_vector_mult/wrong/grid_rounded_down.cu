// stage: output
// says: error: launch
// says: round the division up
// function: vector_mult
// The division rounds down, so the elements after the last whole block get no thread, and a short
// vector gets no block at all.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] * b[i];
}

void vector_mult(const int *a, const int *b, int *c, int n) {
    vector_mult_kernel<<<n / 256, 256>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
}
