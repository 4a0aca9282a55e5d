// 05: three trees that make the same additions, and differ in which threads make them.
// In each, a block adds up its chunk of data in place, and writes the sum to partial.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

#define BLOCK_SIZE 256

// TODO 1: Write and launch reduce_neighbored_kernel, where thread t adds into element t.

void reduce_neighbored(int *data, int *partial, int n) {}

// TODO 2: Write and launch reduce_neighbored_less_kernel, where thread t takes the t-th pair.

void reduce_neighbored_less(int *data, int *partial, int n) {}

// TODO 3: Write and launch reduce_interleaved_kernel, which folds the upper half onto the lower.

void reduce_interleaved(int *data, int *partial, int n) {}

// The rest is given. It tries your functions; the grader does not use it.

#define CHUNK_SIZE 256

typedef void Reduce(int *data, int *partial, int n);

// Adds up each half, and then the two: a tree like the kernels', on the CPU.
static int sum_recursively(const int *values, int n) {
    if (n == 1) return values[0];
    return sum_recursively(values, n / 2) + sum_recursively(values + n / 2, n - n / 2);
}

// Runs `reduce` on a copy of `values`, prints its row of the table, and says whether it is right.
static bool try_reduce(const char *name, Reduce *reduce, const int *values, int n, int expected,
                       double cpu_ms) {
    int chunks = (n + CHUNK_SIZE - 1) / CHUNK_SIZE;
    int *data, *partial;
    CUDA_CHECK(cudaMalloc(&data, n * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&partial, chunks * sizeof(int)));
    CUDA_CHECK(cudaMemset(partial, 0, chunks * sizeof(int))); // it may hold the last row's sums

    CudaTimer timer = cuda_timer_new();
    while (cuda_timer_needs_run(&timer)) {
        // A sum in place destroys its input, so every run gets a fresh copy.
        CUDA_CHECK(cudaMemcpy(data, values, n * sizeof(int), cudaMemcpyHostToDevice));
        cuda_timer_start(&timer);
        reduce(data, partial, n);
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
        printf("%-22s %11lld %9.4f %9.2f\n", name, sum, ms, cpu_ms / ms);
    else
        printf("%-22s %11lld     wrong\n", name, sum);
    return sum == expected;
}

int main(int argc, char **argv) {
    int n = 1 << 16;
    read_sizes(argc, argv, "N", &n, 1, 1 << 27);

    int *values = (int *)allocate_on_host(n * sizeof(int));
    fill_with_digits(values, n); // even 2^27 digits add up inside an int

    double start = cpu_timer_now_ms();
    int sum = sum_recursively(values, n);
    double cpu_ms = cpu_timer_now_ms() - start;

    printf("n = %-18d %11s %9s %9s\n", n, "sum", "ms", "speed-up");
    printf("%-22s %11d %9.4f\n", "CPU, recursive", sum, cpu_ms);
    bool right = try_reduce("reduce_neighbored", reduce_neighbored, values, n, sum, cpu_ms);
    right &= try_reduce("reduce_neighbored_less", reduce_neighbored_less, values, n, sum, cpu_ms);
    right &= try_reduce("reduce_interleaved", reduce_interleaved, values, n, sum, cpu_ms);

    free(values);
    return exit_status(right, __FILE__);
}
