// A block of 16 x 16 threads computes 64 x 64 elements of c. Each thread keeps 4 x 4 of them in
// registers, 16 apart.
#include "cuda_check.h"

__device__ int element_or_zero(const int *matrix, int row, int col, int rows, int cols) {
    return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

__global__ void matmul_tiled_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                    int cols) {
    __shared__ int a_tile[4][16][16], b_tile[4][16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * 64 + x, row = blockIdx.y * 64 + y;
    int sums[4][4] = {};
    for (int first = 0; first < inner; first += 16) {
        for (int i = 0; i < 4; i++) {
            a_tile[i][y][x] = element_or_zero(a, row + 16 * i, first + x, rows, inner);
            b_tile[i][y][x] = element_or_zero(b, first + y, col + 16 * i, inner, cols);
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += a_tile[i][y][k] * b_tile[j][k][x];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (row + 16 * i < rows && col + 16 * j < cols)
                c[(row + 16 * i) * cols + col + 16 * j] = sums[i][j];
}

void matmul_tiled(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(16, 16);
    dim3 grid((cols + 63) / 64, (rows + 63) / 64);
    matmul_tiled_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
}
