// Kernels whose costs can be worked out by hand. An argument picks a way to go wrong.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

template <int STRIDE>
__global__ void gather(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x * STRIDE]; // </code><script>alert("&amp;")</script>
}

// Has a race, and reads what was never written.
__global__ void column(int *out) {
    __shared__ int tile[32][32];
    tile[0][threadIdx.x] = out[threadIdx.x];
    out[threadIdx.x] = 3 * tile[threadIdx.x][0];
}

__global__ void halve(int *out) {
    for (unsigned workers = blockDim.x / 2; workers > 0; workers /= 2) {
        if (threadIdx.x < workers) atomicAdd(out, threadIdx.x);
        __syncthreads();
    }
}

namespace other {
__global__ void twin(int *out) {
    out[0] = 1;
}
} // namespace other

__global__ void twin(int *out) {
    out[0] = 2;
}

int main(int argc, char **argv) {
    const char *fault = argc > 1 ? argv[1] : "";
    int *in, *out;
    cudaMalloc(&in, 32 * 8 * sizeof(int));
    cudaMalloc(&out, 32 * sizeof(int));
    gather<1><<<1, 32>>>(in, out);
    gather<8><<<1, 32>>>(in, out);
    column<<<1, 32>>>(out);
    for (int i = 0; i < 3; i++)
        halve<<<2, 64>>>(out);
    other::twin<<<1, 1>>>(out);
    twin<<<1, 1>>>(out);

    if (strcmp(fault, "stray") == 0) gather<1><<<1, 33>>>(in, out);
    if (strcmp(fault, "huge") == 0) halve<<<1 << 30, 1024>>>(out);
    if (strcmp(fault, "crash") == 0) abort();
    printf("the program's own words\n");
    cudaFree(in);
    cudaFree(out);
    return 0;
}
