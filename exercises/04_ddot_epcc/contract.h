// The contract of exercise 04: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - n is from 1 to 2^27 (134217728). x and y hold n finite doubles each, and must not change.
// - result points to one double, which starts as garbage.
// - The answer must lie within the standard error bound for a sum of n products in doubles: about n
//   * 2^-53 times the sum of |x[i] * y[i]|. Every order of summation meets it.
// - The function may return before the GPU is done. It is called many times, so it must free
//   whatever it allocates.
#ifndef CUDA_LADDER_CONTRACT_04_H
#define CUDA_LADDER_CONTRACT_04_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets *result to the sum of x[i] * y[i] over all n elements.
void ddot(const double *x, const double *y, double *result, int n);

#ifdef __cplusplus
}
#endif

#endif
