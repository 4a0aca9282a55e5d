// stage: output
// says: wrong with rows = 2, inner = 3, cols = 4
// says: row 1, column 0
// The rows of a are inner long, not cols. Square matrices hide the mistake.
#include "cuda_check.h"

__global__ void matmul_global_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                     int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;
    int sum = 0;
    for (int k = 0; k < inner; k++)
        sum += a[row * cols + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}

void matmul_global(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(16, 16);
    dim3 grid((cols + 15) / 16, (rows + 15) / 16);
    matmul_global_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
}
