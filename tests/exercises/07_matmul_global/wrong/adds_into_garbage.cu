// stage: output
// says: error: uninitialized
// says: clear it first
// The products are added straight into c, which does not start at 0.
#include "cuda_check.h"

__global__ void matmul_global_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                     int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;
    for (int k = 0; k < inner; k++)
        c[row * cols + col] += a[row * inner + k] * b[k * cols + col];
}

void matmul_global(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(16, 16);
    dim3 grid((cols + 15) / 16, (rows + 15) / 16);
    matmul_global_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
}
