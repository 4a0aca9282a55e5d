// stage: output
// says: error: race
// says: products[
// Thread 0 starts adding before the other threads have stored their products.
#include "cuda_check.h"

__global__ void atomic_dot_kernel(const int *a, const int *b, int *result, int n) {
    __shared__ int products[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    products[threadIdx.x] = i < n ? a[i] * b[i] : 0;
    if (threadIdx.x == 0) {
        int sum = 0;
        for (int t = 0; t < 256; t++)
            sum += products[t];
        atomicAdd(result, sum);
    }
}

void atomic_dot(const int *a, const int *b, int *result, int n) {
    CUDA_CHECK(cudaMemset(result, 0, sizeof(int)));
    atomic_dot_kernel<<<(n + 255) / 256, 256>>>(a, b, result, n);
    CUDA_CHECK_LAUNCH();
}
