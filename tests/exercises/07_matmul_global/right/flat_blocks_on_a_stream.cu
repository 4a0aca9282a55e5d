// Blocks of 32 x 8, so that a warp lies in one row, launched on a stream of their own.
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
    cudaStream_t stream;
    CUDA_CHECK(cudaStreamCreate(&stream));
    dim3 block(32, 8);
    dim3 grid((cols + 31) / 32, (rows + 7) / 8);
    matmul_global_kernel<<<grid, block, 0, stream>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
    CUDA_CHECK(cudaStreamDestroy(stream)); // work that is queued still finishes
}
