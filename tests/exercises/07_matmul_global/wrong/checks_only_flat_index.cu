// stage: output
// says: error: out-of-bounds
// says: both threads pick the same element
// says: reads b[
// A column past the end of one row passes the test, and lands in the next row.
#include "cuda_check.h"

__global__ void matmul_global_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                     int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row * cols + col >= rows * cols) return;
    int sum = 0;
    for (int k = 0; k < inner; k++)
        sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}

void matmul_global(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(16, 16);
    dim3 grid((cols + 15) / 16, (rows + 15) / 16);
    matmul_global_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
}
