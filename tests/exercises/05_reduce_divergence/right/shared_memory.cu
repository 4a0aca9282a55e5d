// The same three trees in shared memory, where a short chunk is filled up with zeros.
#include "cuda_check.h"

__device__ void load_chunk(int *cache, const int *data, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    cache[threadIdx.x] = i < n ? data[i] : 0;
    __syncthreads();
}

__global__ void reduce_neighbored_kernel(const int *data, int *partial, int n) {
    __shared__ int cache[256];
    unsigned t = threadIdx.x;
    load_chunk(cache, data, n);
    for (unsigned stride = 1; stride < 256; stride *= 2) {
        if (t % (2 * stride) == 0) cache[t] += cache[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = cache[0];
}

void reduce_neighbored(int *data, int *partial, int n) {
    reduce_neighbored_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}

__global__ void reduce_neighbored_less_kernel(const int *data, int *partial, int n) {
    __shared__ int cache[256];
    unsigned t = threadIdx.x;
    load_chunk(cache, data, n);
    for (unsigned stride = 1; stride < 256; stride *= 2) {
        unsigned i = 2 * stride * t;
        if (i < 256) cache[i] += cache[i + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = cache[0];
}

void reduce_neighbored_less(int *data, int *partial, int n) {
    reduce_neighbored_less_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}

__global__ void reduce_interleaved_kernel(const int *data, int *partial, int n) {
    __shared__ int cache[256];
    unsigned t = threadIdx.x;
    load_chunk(cache, data, n);
    for (unsigned stride = 128; stride > 0; stride /= 2) {
        if (t < stride) cache[t] += cache[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = cache[0];
}

void reduce_interleaved(int *data, int *partial, int n) {
    reduce_interleaved_kernel<<<(n + 255) / 256, 256>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}
