// Each thread computes four elements of a column, and so uses every load from b four times.
#include "cuda_check.h"

__global__ void matmul_global_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                     int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int first_row = 4 * (blockIdx.y * blockDim.y + threadIdx.y);
    if (first_row >= rows || col >= cols) return;

    // Rows past the end repeat the last one, which keeps tests out of the loop.
    int sums[4] = {0, 0, 0, 0};
    for (int k = 0; k < inner; k++) {
        int from_b = b[k * cols + col];
#pragma unroll
        for (int r = 0; r < 4; r++)
            sums[r] += a[min(first_row + r, rows - 1) * inner + k] * from_b;
    }
#pragma unroll
    for (int r = 0; r < 4; r++)
        if (first_row + r < rows) c[(first_row + r) * cols + col] = sums[r];
}

void matmul_global(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(32, 8);
    dim3 grid((cols + 31) / 32, (rows + 31) / 32);
    matmul_global_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
}
