// As a signed char, a byte above 127 is a negative index.
// stage: output
// says: out-of-bounds
// function: histogram_private

__global__ void kernel(const unsigned char *in, int *bins, int n) {
    __shared__ int counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd(&counts[(signed char)in[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

void histogram_private(const unsigned char *in, int *bins, int n) {
    cudaMemsetAsync(bins, 0, 256 * sizeof(int));
    kernel<<<n / 8192 + 1, 256>>>(in, bins, n);
}
