// 10: five short kernels. As handed out, each has one bug, and usually prints the right answer.
#include "cuda_check.h"
#include "main_support.h"

#include <limits.h>

#define BLOCK_SIZE 256
#define TURNS 4 // values for each thread, in the kernels that give it several

static int divide_up(int n, int size) {
    return (n + size - 1) / size;
}

// TODO 1: Find and repair the bug in absolute or its kernel.

__global__ void absolute_kernel(const int *in, int *out, int n) {
    int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    out[i] = abs(in[i]);
}

void absolute(const int *in, int *out, int n) {
    absolute_kernel<<<divide_up(n, BLOCK_SIZE), BLOCK_SIZE>>>(in, out, n);
    CUDA_CHECK_LAUNCH();
}

// TODO 2: Find and repair the bug in count_positive or its kernel.

__global__ void count_positive_kernel(const int *in, int *count, int n) {
    __shared__ int block_count;
    if (threadIdx.x == 0) block_count = 0;
    __syncthreads();

    int own_count = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        int i = (blockIdx.x * TURNS + turn) * BLOCK_SIZE + threadIdx.x;
        own_count += i < n && in[i] > 0;
    }
    atomicAdd(&block_count, own_count);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(count, block_count);
}

void count_positive(const int *in, int *count, int n) {
    count_positive_kernel<<<divide_up(n, TURNS * BLOCK_SIZE), BLOCK_SIZE>>>(in, count, n);
    CUDA_CHECK_LAUNCH();
}

// TODO 3: Find and repair the bug in reverse or its kernel.

// A block turns one tile around at a time, so that it both reads and writes forwards.
__global__ void reverse_kernel(const int *in, int *out, int n) {
    __shared__ int tile[BLOCK_SIZE];
    int t = threadIdx.x;
    for (int turn = 0; turn < TURNS; turn++) {
        int first = (blockIdx.x * TURNS + turn) * BLOCK_SIZE;
        int count = min(n - first, BLOCK_SIZE);
        if (t < count) tile[t] = in[first + t];
        __syncthreads();
        if (t < count) out[n - first - count + t] = tile[count - 1 - t];
    }
}

void reverse(const int *in, int *out, int n) {
    reverse_kernel<<<divide_up(n, TURNS * BLOCK_SIZE), BLOCK_SIZE>>>(in, out, n);
    CUDA_CHECK_LAUNCH();
}

// TODO 4: Find and repair the bug in chunk_maxima or its kernel.

__global__ void chunk_maxima_kernel(const int *in, int *partial, int n) {
    __shared__ int largest[BLOCK_SIZE];
    int t = threadIdx.x, i = blockIdx.x * BLOCK_SIZE + t;
    if (i < n) largest[t] = in[i];
    __syncthreads();
    for (int half = BLOCK_SIZE / 2; half > 0; half /= 2) {
        if (t < half) largest[t] = max(largest[t], largest[t + half]);
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = largest[0];
}

void chunk_maxima(const int *in, int *partial, int n) {
    chunk_maxima_kernel<<<divide_up(n, BLOCK_SIZE), BLOCK_SIZE>>>(in, partial, n);
    CUDA_CHECK_LAUNCH();
}

// TODO 5: Find and repair the bug in chunk_sums or its kernel.

__global__ void chunk_sums_kernel(const int *in, int *partial, int n) {
    __shared__ int sums[BLOCK_SIZE];
    int t = threadIdx.x, i = blockIdx.x * BLOCK_SIZE + t;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int half = BLOCK_SIZE / 2; half > 32; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t >= 32) return;

    volatile int *last = sums;
    for (int half = 32; half > 0; half /= 2)
        last[t] += last[t + half];
    if (t == 0) partial[blockIdx.x] = sums[0];
}

void chunk_sums(const int *in, int *partial, int n) {
    chunk_sums_kernel<<<divide_up(n, BLOCK_SIZE), BLOCK_SIZE>>>(in, partial, n);
    CUDA_CHECK_LAUNCH();
}

// The rest is given. It tries your functions; the grader does not use it.

// Calls a function once, as a hasty test would, and says whether its `count` outputs are right.
static bool try_function(const char *name, void (*function)(const int *, int *, int),
                         const int *values, int n, const int *expected, int count) {
    int *in, *out;
    CUDA_CHECK(cudaMalloc(&in, n * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&out, count * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(in, values, n * sizeof(int), cudaMemcpyHostToDevice));
    function(in, out, n);

    int *got = (int *)allocate_on_host(count * sizeof(int));
    CUDA_CHECK(cudaMemcpy(got, out, count * sizeof(int), cudaMemcpyDeviceToHost));
    bool right = ints_match(name, got, expected, count);
    if (right) printf("%-14s the same as on the CPU\n", name);
    free(got);
    CUDA_CHECK(cudaFree(in));
    CUDA_CHECK(cudaFree(out));
    return right;
}

int main(int argc, char **argv) {
    int n = 5000;
    read_sizes(argc, argv, "N", &n, 1, 1 << 27);
    int chunks = divide_up(n, 256), positive = 0;
    int *values = (int *)allocate_on_host(n * sizeof(int));
    int *absolutes = (int *)allocate_on_host(n * sizeof(int));
    int *reversed = (int *)allocate_on_host(n * sizeof(int));
    int *maxima = (int *)allocate_on_host(chunks * sizeof(int));
    int *sums = (int *)allocate_on_host(chunks * sizeof(int));
    for (int i = 0; i < n; i++) {
        values[i] = rand() % 19 - 9;
        positive += values[i] > 0;
        absolutes[i] = abs(values[i]);
        reversed[n - 1 - i] = values[i];
        if (i % 256 == 0 || values[i] > maxima[i / 256]) maxima[i / 256] = values[i];
        sums[i / 256] += values[i];
    }

    bool right = try_function("absolute", absolute, values, n, absolutes, n);
    right &= try_function("count_positive", count_positive, values, n, &positive, 1);
    right &= try_function("reverse", reverse, values, n, reversed, n);
    right &= try_function("chunk_maxima", chunk_maxima, values, n, maxima, chunks);
    right &= try_function("chunk_sums", chunk_sums, values, n, sums, chunks);
    if (right) printf("That proves little. Only `make ex10` can tell whether the bugs are gone.\n");

    free(values);
    free(absolutes);
    free(reversed);
    free(maxima);
    free(sums);
    return exit_status(right, __FILE__);
}
