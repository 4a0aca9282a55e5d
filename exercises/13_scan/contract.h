// The contract of exercise 13: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - n is from 1 to 2^27 (134217728). in holds n ints, and must not change. No sum of them overflows
//   an int, in any order.
// - out holds n ints. It starts as garbage, and every element must be written.
// - scratch is n / 8 + 4096 bytes of working memory, to use as you like. It starts as garbage on
//   every call.
// - The function may return before the GPU is done. It is called many times, so it must free
//   whatever it allocates.
#ifndef CUDA_LADDER_CONTRACT_13_H
#define CUDA_LADDER_CONTRACT_13_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets out[i] to in[0] + in[1] + ... + in[i].
void scan(const int *in, int *out, void *scratch, int n);

#ifdef __cplusplus
}
#endif

#endif
