// No padding: slot [r][k] is kept at [r][k ^ r], which spreads a column over all the banks.
#include "cuda_check.h"

__global__ void transpose_kernel(const int *in, int *out, int rows, int cols) {
    __shared__ int tile[32][32];
    int first_row = blockIdx.y * 32, first_col = blockIdx.x * 32;
    int x = threadIdx.x;
    for (int step = 0; step < 32; step += 8) {
        int y = threadIdx.y + step;
        bool inside = first_row + y < rows && first_col + x < cols;
        tile[y][x ^ y] = inside ? in[(first_row + y) * cols + first_col + x] : 0;
    }
    __syncthreads();
    for (int step = 0; step < 32; step += 8) {
        int y = threadIdx.y + step;
        if (first_col + y < cols && first_row + x < rows)
            out[(first_col + y) * rows + first_row + x] = tile[x][y ^ x];
    }
}

void transpose(const int *in, int *out, int rows, int cols) {
    dim3 block(32, 8);
    dim3 grid((cols + 31) / 32, (rows + 31) / 32);
    transpose_kernel<<<grid, block>>>(in, out, rows, cols);
    CUDA_CHECK_LAUNCH();
}
