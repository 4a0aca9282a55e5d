// The better layout serves both functions, and warps add the counters up with shuffles.

__device__ void count_four(int (*counts)[32], unsigned word) {
    for (int byte = 0; byte < 4; byte++, word /= 256)
        atomicAdd(&counts[word % 256][threadIdx.x], 1);
}

// A block is 32 x 32 threads, so x is the lane and y is the warp.
__global__ void kernel(const unsigned char *in, int *bins, int n) {
    __shared__ int counts[256][32];
    for (int bin = threadIdx.y; bin < 256; bin += 32)
        counts[bin][threadIdx.x] = 0;
    __syncthreads();

    int thread = (blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x;
    if (thread < n % 16) atomicAdd(&counts[in[n - 1 - thread]][threadIdx.x], 1);
    for (int i = thread; i < n / 16; i += gridDim.x * 1024) {
        uint4 words = ((const uint4 *)in)[i];
        count_four(counts, words.x);
        count_four(counts, words.y);
        count_four(counts, words.z);
        count_four(counts, words.w);
    }
    __syncthreads();

    for (int bin = threadIdx.y; bin < 256; bin += 32) {
        int sum = counts[bin][threadIdx.x];
        for (int distance = 16; distance > 0; distance /= 2)
            sum += __shfl_down_sync(0xffffffff, sum, distance);
        if (threadIdx.x == 0) counts[bin][0] = sum;
    }
    __syncthreads();
    int bin = threadIdx.y * 32 + threadIdx.x;
    if (bin < 256) atomicAdd(&bins[bin], counts[bin][0]);
}

void histogram_striped(const unsigned char *in, int *bins, int n) {
    int sms;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaMemsetAsync(bins, 0, 256 * sizeof(int));
    kernel<<<min(2 * sms, n / 16384 + 1), dim3(32, 32)>>>(in, bins, n);
}

void histogram_private(const unsigned char *in, int *bins, int n) {
    histogram_striped(in, bins, n);
}
