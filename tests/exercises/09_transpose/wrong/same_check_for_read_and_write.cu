// stage: output
// says: wrong with rows = 2, cols = 3
// says: both threads pick the same element
// The write is guarded by the test for the element that the thread read, which is another one.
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
        if (first_row + y < rows && first_col + x < cols)
            out[(first_col + y) * rows + first_row + x] = tile[x][y];
}

void transpose(const int *in, int *out, int rows, int cols) {
    dim3 block(32, 8);
    dim3 grid((cols + 31) / 32, (rows + 31) / 32);
    transpose_kernel<<<grid, block>>>(in, out, rows, cols);
    CUDA_CHECK_LAUNCH();
}
