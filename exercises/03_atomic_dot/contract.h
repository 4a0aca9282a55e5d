// The contract of exercise 03: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - n is from 1 to 2^27 (134217728). a and b hold n ints each, and must not change.
// - No product overflows an int, and neither does any sum of them, in any order.
// - result points to one int, which starts as garbage.
// - The function may return before the GPU is done. It is called many times, so it must free
//   whatever it allocates.
#ifndef CUDA_LADDER_CONTRACT_03_H
#define CUDA_LADDER_CONTRACT_03_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets *result to the sum of a[i] * b[i] over all n elements.
void atomic_dot(const int *a, const int *b, int *result, int n);

#ifdef __cplusplus
}
#endif

#endif
