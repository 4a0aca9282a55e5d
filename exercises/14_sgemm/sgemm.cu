// 14: c = a x b in floats, in four steps. All three matrices are row-major:
// a is rows x inner, b is inner x cols, and c is rows x cols.
#include "cuda_check.h"
#include "cuda_timer.h"
#include "main_support.h"

#include <float.h>

// TODO 1: Write and launch sgemm_columns_kernel, in which a thread computes a column of results.

void sgemm_columns(const float *a, const float *b, float *c, int rows, int inner, int cols) {}

// TODO 2: Write and launch sgemm_registers_kernel, in which a thread computes a square patch.

void sgemm_registers(const float *a, const float *b, float *c, int rows, int inner, int cols) {}

// TODO 3: Write and launch sgemm_vectors_kernel, which loads 16 bytes at a time wherever it may.

void sgemm_vectors(const float *a, const float *b, float *c, int rows, int inner, int cols) {}

// TODO 4: Write and launch sgemm_warps_kernel, with warp tiles and double buffering.

void sgemm_warps(const float *a, const float *b, float *c, int rows, int inner, int cols) {}

// The rest is given. It tries your functions; the grader does not use it.

typedef struct {
    const char *name;
    void (*sgemm)(const float *a, const float *b, float *c, int rows, int inner, int cols);
} Step;

static const Step steps[] = {
    {"sgemm_columns", sgemm_columns},
    {"sgemm_registers", sgemm_registers},
    {"sgemm_vectors", sgemm_vectors},
    {"sgemm_warps", sgemm_warps},
};

// Fills `host` with values from 0.5 to 1.5, and returns a copy on the device.
static float *random_matrix(float *host, int count) {
    for (int i = 0; i < count; i++)
        host[i] = 0.5f + (float)rand() / (float)RAND_MAX;
    float *device;
    CUDA_CHECK(cudaMalloc(&device, count * sizeof(float)));
    CUDA_CHECK(cudaMemcpy(device, host, count * sizeof(float), cudaMemcpyHostToDevice));
    return device;
}

// The whole of a large product would keep the CPU busy for minutes, so this checks a few thousand
// elements, from the last one backwards. An odd step visits every place in a tile.
static bool product_agrees(const float *a, const float *b, const float *c, int rows, int inner,
                           int cols) {
    for (int i = rows * cols - 1; i >= 0; i -= rows * cols / 8192 * 2 + 1) {
        int row = i / cols, col = i % cols;
        double expected = 0;
        for (int k = 0; k < inner; k++)
            expected += (double)a[row * inner + k] * b[k * cols + col];
        if (fabs(c[i] - expected) <= inner * FLT_EPSILON * expected) continue;
        printf("row %d, column %d is %g, and should be %g\n", row, col, c[i], expected);
        return false;
    }
    return true;
}

int main(int argc, char **argv) {
    int sizes[] = {100, 40, 120};
    read_sizes(argc, argv, "ROWS INNER COLS", sizes, 3, 4096);
    int rows = sizes[0], inner = sizes[1], cols = sizes[2];

    size_t c_bytes = sizeof(float) * rows * cols;
    float *a = (float *)allocate_on_host(sizeof(float) * rows * inner);
    float *b = (float *)allocate_on_host(sizeof(float) * inner * cols);
    float *c = (float *)allocate_on_host(c_bytes);
    float *device_a = random_matrix(a, rows * inner), *device_b = random_matrix(b, inner * cols);
    float *device_c;
    CUDA_CHECK(cudaMalloc(&device_c, c_bytes));

    printf("%d x %d times %d x %d\n", rows, inner, inner, cols);
    bool all_right = true;
    for (const Step &step : steps) {
        CUDA_CHECK(cudaMemset(device_c, 0, c_bytes)); // it may hold the last step's answer
        CudaTimer timer = cuda_timer_new();
        while (cuda_timer_needs_run(&timer)) {
            cuda_timer_start(&timer);
            step.sgemm(device_a, device_b, device_c, rows, inner, cols);
            cuda_timer_stop(&timer);
        }
        CUDA_CHECK(cudaMemcpy(c, device_c, c_bytes, cudaMemcpyDeviceToHost));

        printf("%-16s ", step.name);
        bool right = product_agrees(a, b, c, rows, inner, cols);
        double ms = cuda_timer_median_ms(&timer);
        if (right) printf("%9.4f ms %9.1f GFLOP/s\n", ms, 2.0 * rows * inner * cols / ms / 1e6);
        all_right &= right;
    }

    CUDA_CHECK(cudaFree(device_a));
    CUDA_CHECK(cudaFree(device_b));
    CUDA_CHECK(cudaFree(device_c));
    free(a);
    free(b);
    free(c);
    return exit_status(all_right, __FILE__);
}
