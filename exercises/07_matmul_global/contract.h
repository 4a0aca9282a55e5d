// The contract of exercise 07: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - The matrices are row-major, with no gap between rows: a is rows x inner, b is inner x cols, and
//   c is rows x cols.
// - rows, inner and cols are each from 1 to 4096. They need not be equal, or multiples of anything.
// - No product overflows an int, and neither does any sum of them, in any order.
// - c starts as garbage, and every element must be written. a and b must not change.
// - The function may return before the GPU is done. It is called many times, so it must free
//   whatever it allocates.
#ifndef CUDA_LADDER_CONTRACT_07_H
#define CUDA_LADDER_CONTRACT_07_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets c[row * cols + col] to the sum over k of a[row * inner + k] * b[k * cols + col].
void matmul_global(const int *a, const int *b, int *c, int rows, int inner, int cols);

#ifdef __cplusplus
}
#endif

#endif
