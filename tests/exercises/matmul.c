#include "exercises/matmul.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "exercises/vectors.h"
#include "grader/problem.h"

enum { A, B, C };
enum { ROWS, INNER, COLS };

static struct extent extent_a(const struct problem *problem) {
    return (struct extent){problem->shape.size[ROWS], problem->shape.size[INNER]};
}

static struct extent extent_b(const struct problem *problem) {
    return (struct extent){problem->shape.size[INNER], problem->shape.size[COLS]};
}

static struct extent extent_c(const struct problem *problem) {
    return (struct extent){problem->shape.size[ROWS], problem->shape.size[COLS]};
}

static int largest_value(const struct problem *problem) {
    return largest_factor(problem->shape.size[INNER]);
}

static double operations(const struct problem *problem) {
    return 2 * shape_volume(problem->shape);
}

static void multiply_row(struct problem *problem, size_t row) {
    size_t inner = problem->shape.size[INNER], cols = problem->shape.size[COLS];
    const int *a = problem->data[A], *b = problem->data[B];
    int *c = (int *)problem->data[C] + row * cols;
    memset(c, 0, cols * sizeof(int));
    for (size_t k = 0; k < inner; k++)
        for (size_t col = 0; col < cols; col++)
            c[col] += a[row * inner + k] * b[k * cols + col];
}

static void multiply(struct problem *problem) {
    for (int row = 0; row < problem->shape.size[ROWS]; row++)
        multiply_row(problem, row);
}

// Modulo 2^64, which is what unsigned arithmetic does by itself.
static uint64_t dot(const int *row, const uint64_t *vector, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (uint64_t)(int64_t)row[i] * vector[i];
    return sum;
}

// Freivalds' method: if c = a * b, then c * r = a * (b * r) for any vector r, and that takes only
// three matrix-vector products. A wrong row gets past a random r at most once in 2^32 tries.
static struct span find_wrong_row(struct problem *problem, const void *got) {
    size_t rows = problem->shape.size[ROWS], inner = problem->shape.size[INNER],
           cols = problem->shape.size[COLS];
    const int *a = problem->data[A], *b = problem->data[B], *c = got;
    uint64_t *r = allocate(cols * sizeof *r), *br = allocate(inner * sizeof *br);
    for (size_t col = 0; col < cols; col++)
        r[col] = random_next(&problem->random);
    for (size_t k = 0; k < inner; k++)
        br[k] = dot(b + k * cols, r, cols);

    size_t row = 0;
    while (row < rows && dot(c + row * cols, r, cols) == dot(a + row * inner, br, inner))
        row++;
    free(r);
    free(br);
    if (row == rows) return (struct span){0, 0};
    multiply_row(problem, row);
    return (struct span){row * cols, (row + 1) * cols};
}

// In any order, a sum of n products in floats is within gamma * sum |product| of the true one,
// where gamma = n u / (1 - n u) and u = 2^-24. One more u covers rounding the right answer to a
// float.
static void multiply_float_row(struct problem *problem, size_t row) {
    size_t inner = problem->shape.size[INNER], cols = problem->shape.size[COLS];
    const float *a = problem->data[A], *b = problem->data[B];
    float *c = (float *)problem->data[C] + row * cols;
    double *sums = allocate(cols * sizeof *sums), *magnitudes = allocate(cols * sizeof *magnitudes);
    for (size_t k = 0; k < inner; k++) {
        for (size_t col = 0; col < cols; col++) {
            double product = (double)a[row * inner + k] * b[k * cols + col];
            sums[col] += product;
            magnitudes[col] += fabs(product);
        }
    }
    double nu = (double)(inner + 1) * (FLT_EPSILON / 2);
    for (size_t col = 0; col < cols; col++) {
        c[col] = (float)sums[col];
        problem->tolerance[row * cols + col] = nu / (1 - nu) * magnitudes[col];
    }
    free(sums);
    free(magnitudes);
}

static void multiply_floats(struct problem *problem) {
    for (int row = 0; row < problem->shape.size[ROWS]; row++)
        multiply_float_row(problem, row);
}

static double float_dot(const float *row, const double *vector, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += row[i] * vector[i];
    return sum;
}

// With rounding, c * r and a * (b * r) always differ, and a safe limit for that difference would
// let wrong elements through. So it only picks the row that differs most, which is then checked
// element by element. A right answer never fails. A wrong element stands out, since real rounding
// errors mostly cancel, and a whole row of them comes to far less than one element's tolerance.
static struct span find_worst_row(struct problem *problem, const void *got) {
    size_t rows = problem->shape.size[ROWS], inner = problem->shape.size[INNER],
           cols = problem->shape.size[COLS];
    const float *a = problem->data[A], *b = problem->data[B], *c = got;
    double *r = allocate(cols * sizeof *r), *br = allocate(inner * sizeof *br);
    for (size_t col = 0; col < cols; col++) {
        uint64_t bits = random_next(&problem->random);
        r[col] = (1 + (double)(bits >> 11) * 0x1p-53) * (bits & 1 ? 1 : -1); // never near 0
    }
    for (size_t k = 0; k < inner; k++)
        br[k] = float_dot(b + k * cols, r, cols);

    size_t worst_row = 0;
    double worst = 0;
    for (size_t row = 0; row < rows && !isnan(worst); row++) {
        double difference =
            fabs(float_dot(c + row * cols, r, cols) - float_dot(a + row * inner, br, inner));
        if (difference <= worst) continue;
        worst = difference;
        worst_row = row;
    }
    free(r);
    free(br);
    multiply_float_row(problem, worst_row);
    return (struct span){worst_row * cols, (worst_row + 1) * cols};
}

// Each dimension in turn is 1, the smallest and the largest, on and off the common tile sizes.
static const struct shape sizes[] = {{{1, 1, 1}},    {{2, 2, 2}},    {{2, 3, 4}},    {{5, 1, 3}},
                                     {{1, 40, 2}},   {{70, 3, 1}},   {{3, 5, 70}},   {{16, 16, 16}},
                                     {{17, 17, 17}}, {{33, 47, 18}}, {{32, 64, 32}}, {{0}}};
static const struct shape gpu_sizes[] = {
    {{4096, 3, 5}}, {{3, 4096, 5}}, {{3, 5, 4096}}, {{1001, 777, 1203}}, {{0}}};
static const struct shape timing_sizes[] = {{{128, 128, 128}},
                                            {{256, 256, 256}},
                                            {{512, 512, 512}},
                                            {{1024, 1024, 1024}},
                                            {{2048, 2048, 2048}},
                                            {{4096, 4096, 4096}},
                                            {{0}}};

const struct task int_matmul = {
    .buffers = {{"a", TYPE_INT, ROLE_INPUT, extent_a},
                {"b", TYPE_INT, ROLE_INPUT, extent_b},
                {"c", TYPE_INT, ROLE_OUTPUT, extent_c}},
    .dimensions = {"rows", "inner", "cols"},
    .unit = "multiply-add",
    .largest_size = 4096,
    .largest_value = largest_value,
    .reference = multiply,
    .suspect = find_wrong_row,
    .operations = operations,
    .sizes = sizes,
    .large_size = {{257, 130, 263}},
    .gpu_sizes = gpu_sizes,
    .timing_sizes = timing_sizes,
};

// Kernels for floats have tiles of 128 or so, which are slow to simulate, so each size has a
// reason: it crosses a tile's edge in one direction, or has rows that are aligned in a, in b or in
// both.
static const struct shape float_sizes[] = {{{1, 1, 1}},    {{2, 3, 4}},   {{5, 4, 3}},
                                           {{3, 52, 8}},   {{131, 5, 2}}, {{2, 4, 132}},
                                           {{70, 19, 67}}, {{0}}};
static const struct shape float_gpu_sizes[] = {
    {{4096, 3, 5}},    {{3, 4096, 5}},      {{3, 5, 4096}},      {{256, 128, 512}},
    {{259, 131, 261}}, {{1001, 777, 1203}}, {{1001, 780, 1204}}, {{0}}};

const struct task float_matmul = {
    .buffers = {{"a", TYPE_FLOAT, ROLE_INPUT, extent_a},
                {"b", TYPE_FLOAT, ROLE_INPUT, extent_b},
                {"c", TYPE_FLOAT, ROLE_OUTPUT, extent_c}},
    .dimensions = {"rows", "inner", "cols"},
    .unit = "multiply-add",
    .largest_size = 4096,
    .reference = multiply_floats,
    .suspect = find_worst_row,
    .operations = operations,
    .sizes = float_sizes,
    .large_size = {{260, 72, 264}},
    .gpu_sizes = float_gpu_sizes,
    .timing_sizes = timing_sizes,
};
