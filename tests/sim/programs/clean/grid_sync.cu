// expect: clean
// In a cooperative launch, every block reads what the next one wrote before grid.sync().
// prints: 2 1
#include <cooperative_groups.h>
#include <cstdio>

__global__ void rotate(int *out) {
    if (threadIdx.x == 40) out[blockIdx.x] = blockIdx.x + 1;
    cooperative_groups::this_grid().sync();
    if (threadIdx.x == 5) out[8 + blockIdx.x] = out[(blockIdx.x + 1) % gridDim.x];
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    void *arguments[] = {&d_out};
    cudaLaunchCooperativeKernel((void *)rotate, 4, 64, arguments);
    int out[64];
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d\n", out[8], out[11]);
    cudaFree(d_out);
    return 0;
}
