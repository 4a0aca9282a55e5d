// stage: output
// says: were never written
// Each tile is transposed where it stands, but it must also move across the diagonal.
#include "cuda_check.h"

__global__ void transpose_kernel(const int *in, int *out, int rows, int cols) {
    __shared__ int tile[32][33];
    int first_row = blockIdx.y * 32, first_col = blockIdx.x * 32;
    int x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        if (first_row + y < rows && first_col + x < cols)
            tile[y][x] = in[(first_row + y) * cols + first_col + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        if (first_row + y < cols && first_col + x < rows)
            out[(first_row + y) * rows + first_col + x] = tile[x][y];
}

void transpose(const int *in, int *out, int rows, int cols) {
    dim3 block(32, 8);
    dim3 grid((cols + 31) / 32, (rows + 31) / 32);
    transpose_kernel<<<grid, block>>>(in, out, rows, cols);
    CUDA_CHECK_LAUNCH();
}
