// 11: add up a whole array, with 16-byte loads and shuffles.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

// TODO 1: Write a device function that adds up one value from each lane of a warp.

// TODO 2: Use it to add up one value from each thread of a block, with a single barrier.

// TODO 3: Write a kernel whose threads each load several int4s. Who takes the last n % 4 values?

// TODO 4: Prepare *result, and launch the kernel.

void warp_reduce(const int *in, int *result, int n) {}

// The rest is given. It tries your function; the grader does not use it.

// Runs warp_reduce on a host array, and returns the milliseconds that it takes without the copies.
static double time_reduce(const int *in, int *result, int n) {
    int *device_in, *device_result;
    CUDA_CHECK(cudaMalloc(&device_in, n * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&device_result, sizeof(int)));
    CUDA_CHECK(cudaMemcpy(device_in, in, n * sizeof(int), cudaMemcpyHostToDevice));

    CudaTimer timer = cuda_timer_new();
    while (cuda_timer_needs_run(&timer)) {
        cuda_timer_start(&timer);
        warp_reduce(device_in, device_result, n);
        cuda_timer_stop(&timer);
    }

    CUDA_CHECK(cudaMemcpy(result, device_result, sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_in));
    CUDA_CHECK(cudaFree(device_result));
    return cuda_timer_median_ms(&timer);
}

int main(int argc, char **argv) {
    int n = 100003;
    read_sizes(argc, argv, "N", &n, 1, 1 << 28);

    int *in = (int *)allocate_on_host(n * sizeof(int));
    fill_with_digits(in, n); // they average 5, so even 2^28 add up inside an int

    double start = cpu_timer_now_ms();
    int expected = 0, result;
    for (int i = 0; i < n; i++)
        expected += in[i];
    double cpu_ms = cpu_timer_now_ms() - start;

    double gpu_ms = time_reduce(in, &result, n);
    free(in);
    printf("n = %d: the sum is %d on the CPU, and %d on the GPU\n", n, expected, result);
    if (result == expected)
        printf("CPU %.4f ms, GPU %.4f ms, speed-up %.2f, %.1f GB/s\n", cpu_ms, gpu_ms,
               cpu_ms / gpu_ms, n * sizeof(int) / gpu_ms / 1e6);
    return exit_status(result == expected, __FILE__);
}
