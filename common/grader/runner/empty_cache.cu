// Pushes everything else out of the L2 cache by reading a buffer several times its size.

// Never true for the filler, but the compiler cannot know that, so the loads stay.
static __device__ int filler_was_zero;

static __global__ void read_through_kernel(const int4 *data, size_t count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int4 four = data[i];
    if ((four.x | four.y | four.z | four.w) == 0) filler_was_zero = 1;
}

extern "C" cudaError_t runner_read_through(const void *device, size_t bytes) {
    size_t count = bytes / sizeof(int4);
    read_through_kernel<<<(unsigned)((count + 255) / 256), 256>>>((const int4 *)device, count);
    return cudaGetLastError();
}
