// 06: give each thread block several blocks of data, so that the tree is climbed less often.
// A block adds up its chunk of data in place, and writes the sum to partial.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

#define BLOCK_SIZE 256

static int count_chunks(int n, int chunk_size) {
    return (n + chunk_size - 1) / chunk_size;
}

// The interleaved tree of exercise 05. It halves the first BLOCK_SIZE values of chunk (or `count`,
// if that is fewer) until `keep` sums remain. Every thread of the block must call it.
__device__ void fold_in_place(int *chunk, int count, int keep) {
    int t = threadIdx.x;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride >= keep; stride /= 2) {
        if (t < stride && t + stride < count) chunk[t] += chunk[t + stride];
        __syncthreads();
    }
}

// Each thread adds up eight values by itself, one from each block of data, before the tree starts.
__global__ void reduce_unrolling8_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 8 * BLOCK_SIZE;
    int *chunk = data + first;
    int count = min(n - first, 8 * BLOCK_SIZE); // the last chunk may be short

    // No load depends on another, so all eight can be on their way at once.
    int sum = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        int i = k * BLOCK_SIZE + t;
        sum += i < count ? chunk[i] : 0;
    }
    if (t < count) chunk[t] = sum;

    fold_in_place(chunk, count, 1);
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_unrolling8(int *data, int *partial, int n) {
    reduce_unrolling8_kernel<<<count_chunks(n, 8 * BLOCK_SIZE), BLOCK_SIZE>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}

__global__ void reduce_unrolling2_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 2 * BLOCK_SIZE;
    int *chunk = data + first;
    int count = min(n - first, 2 * BLOCK_SIZE);

    int sum = 0;
#pragma unroll
    for (int k = 0; k < 2; k++) {
        int i = k * BLOCK_SIZE + t;
        sum += i < count ? chunk[i] : 0;
    }
    if (t < count) chunk[t] = sum;

    fold_in_place(chunk, count, 1);
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_unrolling2(int *data, int *partial, int n) {
    reduce_unrolling2_kernel<<<count_chunks(n, 2 * BLOCK_SIZE), BLOCK_SIZE>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}

__global__ void reduce_unrolling4_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 4 * BLOCK_SIZE;
    int *chunk = data + first;
    int count = min(n - first, 4 * BLOCK_SIZE);

    int sum = 0;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        int i = k * BLOCK_SIZE + t;
        sum += i < count ? chunk[i] : 0;
    }
    if (t < count) chunk[t] = sum;

    fold_in_place(chunk, count, 1);
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_unrolling4(int *data, int *partial, int n) {
    reduce_unrolling4_kernel<<<count_chunks(n, 4 * BLOCK_SIZE), BLOCK_SIZE>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}

__global__ void reduce_unrolling16_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 16 * BLOCK_SIZE;
    int *chunk = data + first;
    int count = min(n - first, 16 * BLOCK_SIZE);

    int sum = 0;
#pragma unroll
    for (int k = 0; k < 16; k++) {
        int i = k * BLOCK_SIZE + t;
        sum += i < count ? chunk[i] : 0;
    }
    if (t < count) chunk[t] = sum;

    fold_in_place(chunk, count, 1);
    if (t == 0) partial[blockIdx.x] = chunk[0];
}

void reduce_unrolling16(int *data, int *partial, int n) {
    reduce_unrolling16_kernel<<<count_chunks(n, 16 * BLOCK_SIZE), BLOCK_SIZE>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}

__global__ void reduce_unroll_warps8_kernel(int *data, int *partial, int n) {
    int t = threadIdx.x;
    int first = blockIdx.x * 8 * BLOCK_SIZE;
    int *chunk = data + first;
    int count = min(n - first, 8 * BLOCK_SIZE);

    int sum = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        int i = k * BLOCK_SIZE + t;
        sum += i < count ? chunk[i] : 0;
    }
    if (t < count) chunk[t] = sum;

    // From 64 sums down there is work for one warp only, so the other seven can leave.
    fold_in_place(chunk, count, 64);
    if (t >= 32) return;

    // Lanes past the end stay and carry 0, because every lane named in the mask must take part.
    sum = (t < count ? chunk[t] : 0) + (t + 32 < count ? chunk[t + 32] : 0);
#pragma unroll
    for (int stride = 16; stride > 0; stride /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, stride);
    if (t == 0) partial[blockIdx.x] = sum;
}

void reduce_unroll_warps8(int *data, int *partial, int n) {
    reduce_unroll_warps8_kernel<<<count_chunks(n, 8 * BLOCK_SIZE), BLOCK_SIZE>>>(data, partial, n);
    CUDA_CHECK_LAUNCH();
}

// The rest is given. It tries your functions; the grader does not use it.

typedef struct {
    const char *name;
    void (*reduce)(int *data, int *partial, int n);
    int chunk_size;
} Variant;

static const Variant variants[] = {
    {"reduce_unrolling2", reduce_unrolling2, 2 * 256},
    {"reduce_unrolling4", reduce_unrolling4, 4 * 256},
    {"reduce_unrolling8", reduce_unrolling8, 8 * 256},
    {"reduce_unrolling16", reduce_unrolling16, 16 * 256},
    {"reduce_unroll_warps8", reduce_unroll_warps8, 8 * 256},
};

// Runs a variant on a copy of `values`, prints its row of the table, and says whether it is right.
static bool try_variant(const Variant *variant, const int *values, int n, int expected,
                        double cpu_ms) {
    int chunks = count_chunks(n, variant->chunk_size);
    int *data, *partial;
    CUDA_CHECK(cudaMalloc(&data, n * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&partial, chunks * sizeof(int)));
    CUDA_CHECK(cudaMemset(partial, 0, chunks * sizeof(int))); // it may hold the last row's sums

    CudaTimer timer = cuda_timer_new();
    while (cuda_timer_needs_run(&timer)) {
        // A sum in place destroys its input, so every run gets a fresh copy.
        CUDA_CHECK(cudaMemcpy(data, values, n * sizeof(int), cudaMemcpyHostToDevice));
        cuda_timer_start(&timer);
        variant->reduce(data, partial, n);
        cuda_timer_stop(&timer);
    }

    int *sums = (int *)allocate_on_host(chunks * sizeof(int));
    CUDA_CHECK(cudaMemcpy(sums, partial, chunks * sizeof(int), cudaMemcpyDeviceToHost));
    long long sum = 0;
    for (int k = 0; k < chunks; k++)
        sum += sums[k];
    free(sums);
    CUDA_CHECK(cudaFree(data));
    CUDA_CHECK(cudaFree(partial));

    double ms = cuda_timer_median_ms(&timer);
    if (sum == expected)
        printf("%-22s %11lld %9.4f %9.2f\n", variant->name, sum, ms, cpu_ms / ms);
    else
        printf("%-22s %11lld     wrong\n", variant->name, sum);
    return sum == expected;
}

int main(int argc, char **argv) {
    int n = 1 << 17;
    read_sizes(argc, argv, "N", &n, 1, 1 << 27);

    int *values = (int *)allocate_on_host(n * sizeof(int));
    fill_with_digits(values, n); // even 2^27 digits add up inside an int

    double start = cpu_timer_now_ms();
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += values[i];
    double cpu_ms = cpu_timer_now_ms() - start;

    printf("n = %-18d %11s %9s %9s\n", n, "sum", "ms", "speed-up");
    printf("%-22s %11d %9.4f\n", "CPU", sum, cpu_ms);
    bool right = true;
    for (size_t v = 0; v < sizeof variants / sizeof variants[0]; v++)
        right &= try_variant(&variants[v], values, n, sum, cpu_ms);

    free(values);
    return exit_status(right, __FILE__);
}
