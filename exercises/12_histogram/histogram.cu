// 12: count how often each of the 256 byte values occurs, with private bins in shared memory.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

#include <string.h>

#define BINS 256

// TODO 1: Write and launch histogram_private_kernel, in which each block has bins of its own.

void histogram_private(const unsigned char *in, int *bins, int n) {}

// TODO 2: Write and launch histogram_striped_kernel, in which each lane keeps to its own bank.

void histogram_striped(const unsigned char *in, int *bins, int n) {}

// The rest is given. It tries your functions; the grader does not use it.

// Runs one function on a host array, prints its row of the table, and says whether it is right.
static bool try_function(const char *name, void (*histogram)(const unsigned char *, int *, int),
                         const unsigned char *in, int n) {
    int expected[256] = {0}, bins[256];
    double start = cpu_timer_now_ms();
    for (int i = 0; i < n; i++)
        expected[in[i]]++;
    double cpu_ms = cpu_timer_now_ms() - start;

    unsigned char *device_in;
    int *device_bins;
    CUDA_CHECK(cudaMalloc(&device_in, n));
    CUDA_CHECK(cudaMalloc(&device_bins, sizeof bins));
    CUDA_CHECK(cudaMemcpy(device_in, in, n, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(device_bins, 0xff, sizeof bins)); // it may hold the last row's counts

    CudaTimer timer = cuda_timer_new();
    while (cuda_timer_needs_run(&timer)) {
        cuda_timer_start(&timer);
        histogram(device_in, device_bins, n);
        cuda_timer_stop(&timer);
    }

    CUDA_CHECK(cudaMemcpy(bins, device_bins, sizeof bins, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_in));
    CUDA_CHECK(cudaFree(device_bins));

    printf("  %-18s ", name);
    bool right = ints_match("bins", bins, expected, 256);
    double ms = cuda_timer_median_ms(&timer);
    if (right) printf("%9.4f ms, speed-up %.2f, %.1f GB/s\n", ms, cpu_ms / ms, n / ms / 1e6);
    return right;
}

static bool try_both(const char *title, const unsigned char *in, int n) {
    printf("%d %s\n", n, title);
    bool right = try_function("histogram_private", histogram_private, in, n);
    return try_function("histogram_striped", histogram_striped, in, n) && right;
}

int main(int argc, char **argv) {
    int n = 100003;
    read_sizes(argc, argv, "N", &n, 1, 1 << 28);

    unsigned char *in = (unsigned char *)allocate_on_host(n);
    for (int i = 0; i < n; i++)
        in[i] = rand() % 256;
    bool right = try_both("random bytes", in, n);
    memset(in, 200, n);
    right &= try_both("equal bytes", in, n);

    free(in);
    return exit_status(right, __FILE__);
}
