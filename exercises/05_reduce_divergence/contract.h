// The contract of exercise 05: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - Each function sets partial[k] to the sum of the k-th consecutive chunk of 256 values in data.
//   The last chunk may be short, so partial holds n / 256 ints, rounded up.
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - n is from 1 to 2^27 (134217728). No sum of values overflows an int, in any order.
// - partial starts as garbage, and every element must be written.
// - data holds n values, and may be overwritten. What it holds afterwards does not matter.
// - A function may return before the GPU is done. It is called many times, so it must free whatever
//   it allocates.
#ifndef CUDA_LADDER_CONTRACT_05_H
#define CUDA_LADDER_CONTRACT_05_H

#ifdef __cplusplus
extern "C" {
#endif

// Neighbored pairs. This is the slow baseline, and has no speed limit.
void reduce_neighbored(int *data, int *partial, int n);

// Neighbored pairs, added by the lowest-numbered threads.
void reduce_neighbored_less(int *data, int *partial, int n);

// Interleaved pairs: each step adds the upper half to the lower.
void reduce_interleaved(int *data, int *partial, int n);

#ifdef __cplusplus
}
#endif

#endif
