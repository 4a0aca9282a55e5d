// The contract of exercise 02: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - n is from 1 to 2^27 (134217728). a and b hold n ints each, and must not change.
// - No product overflows an int, and neither does any sum of them, in any order.
// - partial starts as garbage, and every element must be written.
// - The function may return before the GPU is done. It is called many times, so it must free
//   whatever it allocates.
#ifndef CUDA_LADDER_CONTRACT_02_H
#define CUDA_LADDER_CONTRACT_02_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets partial[k] to the sum of a[i] * b[i] over the k-th consecutive chunk of 256 elements. The
// last chunk may be short, so partial holds n / 256 ints, rounded up.
void shared_dot(const int *a, const int *b, int *partial, int n);

#ifdef __cplusplus
}
#endif

#endif
