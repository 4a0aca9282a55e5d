// 09: transpose a matrix. Both are row-major: in is rows x cols, and out is cols x rows.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

void transpose(const int *in, int *out, int rows, int cols) {
    // TODO 1: Transpose with coalesced reads, coalesced writes and no bank conflicts.
}

// The rest is given. It tries your function; the grader does not use it.

// Runs transpose on host matrices, and returns the milliseconds that it takes without the copies.
static double time_transpose(const int *in, int *out, int rows, int cols) {
    size_t bytes = sizeof(int) * rows * cols;
    int *device_in, *device_out;
    CUDA_CHECK(cudaMalloc(&device_in, bytes));
    CUDA_CHECK(cudaMalloc(&device_out, bytes));
    CUDA_CHECK(cudaMemcpy(device_in, in, bytes, cudaMemcpyHostToDevice));

    CudaTimer timer = cuda_timer_new();
    while (cuda_timer_needs_run(&timer)) {
        cuda_timer_start(&timer);
        transpose(device_in, device_out, rows, cols);
        cuda_timer_stop(&timer);
    }

    CUDA_CHECK(cudaMemcpy(out, device_out, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_in));
    CUDA_CHECK(cudaFree(device_out));
    return cuda_timer_median_ms(&timer);
}

int main(int argc, char **argv) {
    int sizes[] = {500, 700};
    read_sizes(argc, argv, "ROWS COLS", sizes, 2, 16384);
    int rows = sizes[0], cols = sizes[1];

    size_t bytes = sizeof(int) * rows * cols;
    int *in = (int *)allocate_on_host(bytes);
    int *out = (int *)allocate_on_host(bytes);
    int *expected = (int *)allocate_on_host(bytes);
    for (int i = 0; i < rows * cols; i++) {
        in[i] = i + 1;    // all different, so a wrong value shows where it came from
        expected[i] = -1; // the first write to new memory is slow, so it is not timed
    }

    double start = cpu_timer_now_ms();
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            expected[col * rows + row] = in[row * cols + col];
    double cpu_ms = cpu_timer_now_ms() - start;

    double gpu_ms = time_transpose(in, out, rows, cols);
    bool right = ints_match("out", out, expected, rows * cols);
    if (right) {
        printf("%d x %d transposed: the same as on the CPU\n", rows, cols);
        printf("CPU %.4f ms, GPU %.4f ms, speed-up %.2f\n", cpu_ms, gpu_ms, cpu_ms / gpu_ms);
        printf("the GPU read and wrote %.1f GB/s\n", 2.0 * bytes / gpu_ms / 1e6);
    }

    free(in);
    free(out);
    free(expected);
    return exit_status(right, __FILE__);
}
