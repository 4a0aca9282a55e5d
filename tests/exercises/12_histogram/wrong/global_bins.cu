// Every byte goes straight to the global bins.
// stage: technique
// says: too many atomics on global memory
// function: histogram_private

__global__ void kernel(const unsigned char *in, int *bins, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) atomicAdd(&bins[in[i]], 1);
}

void histogram_private(const unsigned char *in, int *bins, int n) {
    cudaMemsetAsync(bins, 0, 256 * sizeof(int));
    kernel<<<(n + 255) / 256, 256>>>(in, bins, n);
}
