// stage: output
// says: error: launch
// says: the limit is 1024
// A block may have 1024 threads in all, not in each direction. Nothing checks the launch, so it
// fails in silence.
#include "cuda_check.h"

__global__ void matmul_global_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                     int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;
    int sum = 0;
    for (int k = 0; k < inner; k++)
        sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}

void matmul_global(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(64, 64);
    dim3 grid((cols + 63) / 64, (rows + 63) / 64);
    matmul_global_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
}
