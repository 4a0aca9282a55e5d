// stage: output
// says: error: uninitialized
// says: a_tile[
// A thread outside c returns at once, but the others need the values that it should have loaded.
#include "cuda_check.h"

__global__ void matmul_tiled_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                    int cols) {
    __shared__ int a_tile[16][16], b_tile[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    if (row >= rows || col >= cols) return;
    int sum = 0;
    for (int first = 0; first < inner; first += 16) {
        a_tile[y][x] = row < rows && first + x < inner ? a[row * inner + first + x] : 0;
        b_tile[y][x] = first + y < inner && col < cols ? b[(first + y) * cols + col] : 0;
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * cols + col] = sum;
}

void matmul_tiled(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(16, 16);
    dim3 grid((cols + 15) / 16, (rows + 15) / 16);
    matmul_tiled_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
}
