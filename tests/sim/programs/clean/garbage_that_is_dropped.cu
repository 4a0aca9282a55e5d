// expect: clean
// Spare threads compute with slots that were never written, but store nothing.
// prints: 2 20 0
#include <cstdio>

__global__ void double_up(int *out, int n) {
    __shared__ int staged[64];
    int t = threadIdx.x;
    if (t < n) staged[t] = t + 1;
    __syncthreads();
    int doubled = 2 * staged[t];
    if (t < n) out[t] = doubled;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    double_up<<<1, 64>>>(d_out, 10);
    int out[64];
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", out[0], out[9], out[10]);
    cudaFree(d_out);
    return 0;
}
