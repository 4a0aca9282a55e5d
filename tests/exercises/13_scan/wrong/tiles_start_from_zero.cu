// Each tile is scanned by itself, and never learns what came before it.
// stage: output
// says: wrong at n = 1025
// says: out[1024]

__device__ int warp_scan(int value) {
    for (int distance = 1; distance < 32; distance *= 2) {
        int lower = __shfl_up_sync(0xffffffff, value, distance);
        if (threadIdx.x % 32 >= distance) value += lower;
    }
    return value;
}

__device__ int block_scan(int value) {
    __shared__ int warp_sums[32];
    int warp = threadIdx.x / 32;
    value = warp_scan(value);
    if (threadIdx.x % 32 == 31) warp_sums[warp] = value;
    __syncthreads();
    for (int earlier = 0; earlier < warp; earlier++)
        value += warp_sums[earlier];
    return value;
}

__global__ void kernel(const int *in, int *out, int n) {
    int i = blockIdx.x * 1024 + threadIdx.x;
    int sum = block_scan(i < n ? in[i] : 0);
    if (i < n) out[i] = sum;
}

void scan(const int *in, int *out, void *scratch, int n) {
    kernel<<<(n + 1023) / 1024, 1024>>>(in, out, n);
}
