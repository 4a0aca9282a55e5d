// Each thread multiplies four elements, which it loads and stores as one int4.
#include "cuda_check.h"

__global__ void vector_mult_kernel(const int *a, const int *b, int *c, int n) {
    int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (first + 4 <= n) {
        int4 p = *(const int4 *)(a + first), q = *(const int4 *)(b + first);
        *(int4 *)(c + first) = make_int4(p.x * q.x, p.y * q.y, p.z * q.z, p.w * q.w);
    } else {
        for (int i = first; i < n; i++)
            c[i] = a[i] * b[i];
    }
}

void vector_mult(const int *a, const int *b, int *c, int n) {
    vector_mult_kernel<<<(n + 1023) / 1024, 256>>>(a, b, c, n);
    CUDA_CHECK_LAUNCH();
}

// One allocation holds all three arrays, each rounded up so that the next stays aligned.
void vector_mult_host(const int *a, const int *b, int *c, int n) {
    size_t bytes = n * sizeof(int), room = (n + 63) / 64 * 64;
    int *device;
    CUDA_CHECK(cudaMalloc(&device, 3 * room * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(device, a, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(device + room, b, bytes, cudaMemcpyHostToDevice));
    vector_mult(device, device + room, device + 2 * room, n);
    CUDA_CHECK(cudaMemcpy(c, device + 2 * room, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device));
}
