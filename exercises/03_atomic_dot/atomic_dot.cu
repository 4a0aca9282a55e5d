// 03: a dot product that is finished on the GPU, with one atomic addition for each block.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

#define BLOCK_SIZE 256

// Each block adds the sum of its 256 products to *result.
__global__ void atomic_dot_kernel(const int *a, const int *b, int *result, int n) {
    // TODO 1: Put the block's products where thread 0 can read them.

    // TODO 2: Let thread 0 add them up, and add that sum to *result. Other blocks do so too.
}

void atomic_dot(const int *a, const int *b, int *result, int n) {
    // TODO 3: Launch the kernel. What does *result hold when the first block adds to it?
}

// The rest is given. It tries your function; the grader does not use it.

// Runs atomic_dot on host arrays, and returns the milliseconds that it takes without the copies.
static double time_atomic_dot(const int *a, const int *b, int *result, int n) {
    size_t bytes = n * sizeof(int);
    int *device_a, *device_b, *device_result;
    CUDA_CHECK(cudaMalloc(&device_a, bytes));
    CUDA_CHECK(cudaMalloc(&device_b, bytes));
    CUDA_CHECK(cudaMalloc(&device_result, sizeof(int)));
    CUDA_CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));

    CudaTimer timer = cuda_timer_new();
    while (cuda_timer_needs_run(&timer)) {
        cuda_timer_start(&timer);
        atomic_dot(device_a, device_b, device_result, n);
        cuda_timer_stop(&timer);
    }

    CUDA_CHECK(cudaMemcpy(result, device_result, sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_a));
    CUDA_CHECK(cudaFree(device_b));
    CUDA_CHECK(cudaFree(device_result));
    return cuda_timer_median_ms(&timer);
}

int main(int argc, char **argv) {
    int n = 100000;
    read_sizes(argc, argv, "N", &n, 1, 1 << 27);

    // No product is above 15, so even 2^27 of them add up inside an int.
    int *a = (int *)allocate_on_host(n * sizeof(int));
    int *b = (int *)allocate_on_host(n * sizeof(int));
    for (int i = 0; i < n; i++) {
        a[i] = 1 + i % 5;
        b[i] = 1 + i % 3;
    }

    double start = cpu_timer_now_ms();
    int expected = 0;
    for (int i = 0; i < n; i++)
        expected += a[i] * b[i];
    double cpu_ms = cpu_timer_now_ms() - start;

    int result;
    double gpu_ms = time_atomic_dot(a, b, &result, n);
    bool right = result == expected;
    printf("dot product of %d elements: %d on the GPU, %d on the CPU\n", n, result, expected);
    if (right) printf("CPU %.4f ms, GPU %.4f ms, speed-up %.2f\n", cpu_ms, gpu_ms, cpu_ms / gpu_ms);

    free(a);
    free(b);
    return exit_status(right, __FILE__);
}
