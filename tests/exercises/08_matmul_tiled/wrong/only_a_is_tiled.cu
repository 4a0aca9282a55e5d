// stage: technique
// says: too many words loaded from global memory
// Every thread still fetches its whole column of b from global memory.
#include "cuda_check.h"

__global__ void matmul_tiled_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                    int cols) {
    __shared__ int tile[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x, sum = 0;
    for (int first = 0; first < inner; first += 16) {
        tile[y][x] = row < rows && first + x < inner ? a[row * inner + first + x] : 0;
        __syncthreads();
        for (int k = 0; k < 16; k++)
            if (col < cols && first + k < inner) sum += tile[y][k] * b[(first + k) * cols + col];
        __syncthreads();
    }
    if (row < rows && col < cols) c[row * cols + col] = sum;
}

void matmul_tiled(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(16, 16), grid((cols + 15) / 16, (rows + 15) / 16);
    matmul_tiled_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
}
