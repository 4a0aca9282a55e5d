// expect: clean
// Every thread stores the same value in a shared variable, and reads it with no barrier.
// prints: 64 127
#include <cstdio>

__global__ void offset_by_size(int *out) {
    __shared__ int size;
    size = blockDim.x;
    out[threadIdx.x] = size + threadIdx.x;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    offset_by_size<<<1, 64>>>(d_out);
    int out[64];
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d\n", out[0], out[63]);
    cudaFree(d_out);
    return 0;
}
