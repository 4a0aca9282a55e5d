// stage: technique
// says: too many bank conflicts
// says: 32 passes through the banks where 1 would do
// Every element of a column of the tile lies in the same bank.
#include "cuda_check.h"

__global__ void transpose_kernel(const int *in, int *out, int rows, int cols) {
    __shared__ int tile[32][32];
    int first_row = blockIdx.y * 32, first_col = blockIdx.x * 32, x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        if (first_row + y < rows && first_col + x < cols)
            tile[y][x] = in[(first_row + y) * cols + first_col + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        if (first_col + y < cols && first_row + x < rows)
            out[(first_col + y) * rows + first_row + x] = tile[x][y];
}

void transpose(const int *in, int *out, int rows, int cols) {
    dim3 block(32, 8), grid((cols + 31) / 32, (rows + 31) / 32);
    transpose_kernel<<<grid, block>>>(in, out, rows, cols);
    CUDA_CHECK_LAUNCH();
}
