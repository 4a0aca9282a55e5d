// Four counters share a word. Evenly spread bytes never fill one; skewed bytes do.
// stage: output
// says: wrong at n = 1001
// function: histogram_private

__global__ void kernel(const unsigned char *in, int *bins, int n) {
    __shared__ unsigned counts[64];
    if (threadIdx.x < 64) counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd(&counts[in[i] / 4], 1u << in[i] % 4 * 8);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x / 4] >> threadIdx.x % 4 * 8 & 0xff);
}

void histogram_private(const unsigned char *in, int *bins, int n) {
    cudaMemsetAsync(bins, 0, 256 * sizeof(int));
    kernel<<<n / 8192 + 1, 256>>>(in, bins, n);
}
