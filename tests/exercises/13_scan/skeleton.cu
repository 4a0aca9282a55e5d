// 13: an inclusive prefix sum in one pass. Each block scans one tile, and learns the sum of
// everything before that tile from the blocks that started earlier.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

// in[i] to in[i + 3], with 0 for any past the end. i must be a multiple of 4.
__device__ int4 load_four(const int *in, int i, int n) {
    if (i + 3 < n) return *(const int4 *)&in[i];
    return make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__device__ void store_four(int *out, int i, int n, int4 four) {
    if (i + 3 < n) {
        *(int4 *)&out[i] = four;
        return;
    }
    if (i < n) out[i] = four.x;
    if (i + 1 < n) out[i + 1] = four.y;
    if (i + 2 < n) out[i + 2] = four.z;
}

// TODO 1: Scan one value from each lane of a warp, with shuffles.

// TODO 2: Write a kernel in which a block scans one tile. Try it with an n that fits in a tile.

// TODO 3: Let each block post its tile's sum in scratch, and look back for the sum before it.

void scan(const int *in, int *out, void *scratch, int n) {}

// The rest is given. It tries your function; the grader does not use it.

// Runs scan on host arrays, and returns the milliseconds that it takes without the copies.
static double time_scan(const int *in, int *out, int n) {
    size_t bytes = n * sizeof(int);
    int *device_in, *device_out;
    void *scratch;
    CUDA_CHECK(cudaMalloc(&device_in, bytes));
    CUDA_CHECK(cudaMalloc(&device_out, bytes));
    CUDA_CHECK(cudaMalloc(&scratch, n / 8 + 4096));
    CUDA_CHECK(cudaMemcpy(device_in, in, bytes, cudaMemcpyHostToDevice));

    CudaTimer timer = cuda_timer_new();
    while (cuda_timer_needs_run(&timer)) {
        cuda_timer_start(&timer);
        scan(device_in, device_out, scratch, n);
        cuda_timer_stop(&timer);
    }

    CUDA_CHECK(cudaMemcpy(out, device_out, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_in));
    CUDA_CHECK(cudaFree(device_out));
    CUDA_CHECK(cudaFree(scratch));
    return cuda_timer_median_ms(&timer);
}

int main(int argc, char **argv) {
    int n = 100003;
    read_sizes(argc, argv, "N", &n, 1, 1 << 27);

    int *in = (int *)allocate_on_host(n * sizeof(int));
    int *out = (int *)allocate_on_host(n * sizeof(int));
    int *expected = (int *)allocate_on_host(n * sizeof(int));
    fill_with_digits(in, n); // even 2^27 digits add up inside an int

    double start = cpu_timer_now_ms();
    for (int i = 0, sum = 0; i < n; i++)
        expected[i] = sum += in[i];
    double cpu_ms = cpu_timer_now_ms() - start;

    double gpu_ms = time_scan(in, out, n);
    bool right = ints_match("out", out, expected, n);
    if (right) {
        printf("n = %d: the same as on the CPU, and the last sum is %d\n", n, out[n - 1]);
        printf("CPU %.4f ms, GPU %.4f ms, speed-up %.2f, %.1f GB/s\n", cpu_ms, gpu_ms,
               cpu_ms / gpu_ms, 2 * n * sizeof(int) / gpu_ms / 1e6);
    }

    free(in);
    free(out);
    free(expected);
    return exit_status(right, __FILE__);
}
