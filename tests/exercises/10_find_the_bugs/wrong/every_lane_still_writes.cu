// The steps are kept apart, but within one a lane writes the slot that another reads.
// stage: safety
// says: race
// says: sums[
// function: chunk_sums

__global__ void kernel(const int *in, int *partial, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int half = 128; half > 32; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t >= 32) return;
    for (int half = 32; half > 0; half /= 2) {
        sums[t] += sums[t + half];
        __syncwarp();
    }
    if (t == 0) partial[blockIdx.x] = sums[0];
}

void chunk_sums(const int *in, int *partial, int n) {
    kernel<<<(n + 255) / 256, 256>>>(in, partial, n);
}
