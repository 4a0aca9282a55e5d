// The contract of exercise 09: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - The matrices are row-major, with no gap between rows: in is rows x cols, out is cols x rows.
// - rows and cols are each from 1 to 16384, so every index fits in an int. They need not be equal,
//   or multiples of anything.
// - out starts as garbage, and every element must be written. in must not change.
// - The function may return before the GPU is done. It is called many times, so it must free
//   whatever it allocates.
#ifndef CUDA_LADDER_CONTRACT_09_H
#define CUDA_LADDER_CONTRACT_09_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets out[col * rows + row] to in[row * cols + col].
void transpose(const int *in, int *out, int rows, int cols);

#ifdef __cplusplus
}
#endif

#endif
