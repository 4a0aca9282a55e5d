// stage: output
// says: error: launch
// says: the limit is 1024
// function: vector_mult
// A block can have at most 1024 threads, so a longer vector makes the launch fail.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] * b[i];
}

void vector_mult(const int *a, const int *b, int *c, int n) {
    vector_mult_kernel<<<1, n>>>(a, b, c, n);
}
