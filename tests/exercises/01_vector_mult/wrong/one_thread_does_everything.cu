// stage: technique
// says: one thread does 100%
// function: vector_mult
// The CPU's loop has been moved into a kernel as it was.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    for (int i = 0; i < n; i++)
        c[i] = a[i] * b[i];
}

void vector_mult(const int *a, const int *b, int *c, int n) {
    vector_mult_kernel<<<1, 1>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
}
