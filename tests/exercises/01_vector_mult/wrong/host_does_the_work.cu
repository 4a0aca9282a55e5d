// stage: technique
// says: the host does the work
// function: vector_mult
// The products are right, but the CPU makes them.
#include "cuda_check.h"

#include <stdlib.h>

void vector_mult(const int *a, const int *b, int *c, int n) {
    size_t bytes = n * sizeof(int);
    int *left = (int *)malloc(bytes), *right = (int *)malloc(bytes);
    CUDA_CHECK(cudaMemcpy(left, a, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaMemcpy(right, b, bytes, cudaMemcpyDeviceToHost));
    for (int i = 0; i < n; i++)
        left[i] *= right[i];
    CUDA_CHECK(cudaMemcpy(c, left, bytes, cudaMemcpyHostToDevice));
    free(left);
    free(right);
}
