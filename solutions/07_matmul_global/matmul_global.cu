// 07: c = a x b, on a two-dimensional grid. All three matrices are row-major:
// a is rows x inner, b is inner x cols, and c is rows x cols.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

#define BLOCK_SIDE 16

// Each thread computes one element of c.
__global__ void matmul_global_kernel(const int *a, const int *b, int *c, int rows, int inner,
                                     int cols) {
    // x changes fastest within a warp, so it picks the column: columns are neighbors in memory.
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;

    int sum = 0;
    for (int k = 0; k < inner; k++)
        sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}

void matmul_global(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    dim3 block(BLOCK_SIDE, BLOCK_SIDE);
    dim3 grid((cols + BLOCK_SIDE - 1) / BLOCK_SIDE, (rows + BLOCK_SIDE - 1) / BLOCK_SIDE);
    matmul_global_kernel<<<grid, block>>>(a, b, c, rows, inner, cols);
    CUDA_CHECK_LAUNCH();
}

// The rest is given. It tries your function; the grader does not use it.

// Adds a x b to c. The loops are in the order that walks along rows, which suits a CPU's caches.
static void matmul_on_cpu(const int *a, const int *b, int *c, int rows, int inner, int cols) {
    for (int row = 0; row < rows; row++)
        for (int k = 0; k < inner; k++)
            for (int col = 0; col < cols; col++)
                c[row * cols + col] += a[row * inner + k] * b[k * cols + col];
}

// Runs matmul_global on host matrices, and times it both alone and with the copies.
static void time_matmul(const int *a, const int *b, int *c, int rows, int inner, int cols,
                        double *kernel_ms, double *total_ms) {
    size_t a_bytes = sizeof(int) * rows * inner;
    size_t b_bytes = sizeof(int) * inner * cols;
    size_t c_bytes = sizeof(int) * rows * cols;
    int *device_a, *device_b, *device_c;
    CUDA_CHECK(cudaMalloc(&device_a, a_bytes));
    CUDA_CHECK(cudaMalloc(&device_b, b_bytes));
    CUDA_CHECK(cudaMalloc(&device_c, c_bytes));

    CudaTimer kernel = cuda_timer_new(), total = cuda_timer_new();
    while (cuda_timer_needs_run(&total)) {
        cuda_timer_start(&total);
        CUDA_CHECK(cudaMemcpy(device_a, a, a_bytes, cudaMemcpyHostToDevice));
        CUDA_CHECK(cudaMemcpy(device_b, b, b_bytes, cudaMemcpyHostToDevice));
        cuda_timer_start(&kernel);
        matmul_global(device_a, device_b, device_c, rows, inner, cols);
        cuda_timer_stop(&kernel);
        CUDA_CHECK(cudaMemcpy(c, device_c, c_bytes, cudaMemcpyDeviceToHost));
        cuda_timer_stop(&total);
    }
    *kernel_ms = cuda_timer_median_ms(&kernel);
    *total_ms = cuda_timer_median_ms(&total);

    CUDA_CHECK(cudaFree(device_a));
    CUDA_CHECK(cudaFree(device_b));
    CUDA_CHECK(cudaFree(device_c));
}

int main(int argc, char **argv) {
    int sizes[] = {100, 150, 120};
    read_sizes(argc, argv, "ROWS INNER COLS", sizes, 3, 4096);
    int rows = sizes[0], inner = sizes[1], cols = sizes[2];

    // Pinned memory cannot be paged out, so the GPU copies straight from it and to it.
    int *a, *b, *c;
    CUDA_CHECK(cudaMallocHost(&a, sizeof(int) * rows * inner));
    CUDA_CHECK(cudaMallocHost(&b, sizeof(int) * inner * cols));
    CUDA_CHECK(cudaMallocHost(&c, sizeof(int) * rows * cols));
    int *expected = (int *)allocate_on_host(sizeof(int) * rows * cols);
    fill_with_digits(a, rows * inner);
    fill_with_digits(b, inner * cols);

    double start = cpu_timer_now_ms();
    matmul_on_cpu(a, b, expected, rows, inner, cols);
    double cpu_ms = cpu_timer_now_ms() - start;

    double kernel_ms, total_ms;
    time_matmul(a, b, c, rows, inner, cols, &kernel_ms, &total_ms);
    bool right = ints_match("c", c, expected, rows * cols);
    if (right) {
        printf("%d x %d times %d x %d: the same as on the CPU\n", rows, inner, inner, cols);
        printf("CPU             %10.4f ms\n", cpu_ms);
        printf("kernel alone    %10.4f ms, speed-up %.2f\n", kernel_ms, cpu_ms / kernel_ms);
        printf("with the copies %10.4f ms, speed-up %.2f\n", total_ms, cpu_ms / total_ms);
    }

    CUDA_CHECK(cudaFreeHost(a));
    CUDA_CHECK(cudaFreeHost(b));
    CUDA_CHECK(cudaFreeHost(c));
    free(expected);
    return exit_status(right, __FILE__);
}
