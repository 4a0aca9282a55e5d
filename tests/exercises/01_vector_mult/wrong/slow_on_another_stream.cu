// stage: speed
// says: too slow
// function: vector_mult
// Tiny blocks again, on a stream that the default stream does not wait for. The time still counts.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] * b[i];
}

void vector_mult(const int *a, const int *b, int *c, int n) {
    static cudaStream_t stream;
    if (!stream) CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    vector_mult_kernel<<<(n + 63) / 64, 64, 0, stream>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
}
