// stage: output
// says: the last 1 of 257 was never written
// function: vector_mult
// The index leaves out blockIdx, so every block works on the first 256 elements.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int i = threadIdx.x;
    if (i < n) c[i] = a[i] * b[i];
}

void vector_mult(const int *a, const int *b, int *c, int n) {
    vector_mult_kernel<<<(n + 255) / 256, 256>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
}
