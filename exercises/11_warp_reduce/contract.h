// The contract of exercise 11: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - n is from 1 to 2^28 (268435456), and need not be a multiple of 4. in holds n ints, and must not
//   change. No sum of them overflows an int, in any order.
// - result points to one int, which starts as garbage.
// - The function may return before the GPU is done. It is called many times, so it must free
//   whatever it allocates.
#ifndef CUDA_LADDER_CONTRACT_11_H
#define CUDA_LADDER_CONTRACT_11_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets *result to the sum of all n values.
void warp_reduce(const int *in, int *result, int n);

#ifdef __cplusplus
}
#endif

#endif
