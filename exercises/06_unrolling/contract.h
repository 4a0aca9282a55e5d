// The contract of exercise 06: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - Each function sets partial[k] to the sum of the k-th consecutive chunk of data. The last chunk
//   may be short, so partial holds n / (the chunk size) ints, rounded up.
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - n is from 1 to 2^27 (134217728). No sum of values overflows an int, in any order.
// - partial starts as garbage, and every element must be written.
// - data holds n values, and may be overwritten. What it holds afterwards does not matter.
// - A function may return before the GPU is done. It is called many times, so it must free whatever
//   it allocates.
#ifndef CUDA_LADDER_CONTRACT_06_H
#define CUDA_LADDER_CONTRACT_06_H

#ifdef __cplusplus
extern "C" {
#endif

// Chunks of 2 * 256 values.
void reduce_unrolling2(int *data, int *partial, int n);

// Chunks of 4 * 256 values.
void reduce_unrolling4(int *data, int *partial, int n);

// Chunks of 8 * 256 values.
void reduce_unrolling8(int *data, int *partial, int n);

// Chunks of 16 * 256 values.
void reduce_unrolling16(int *data, int *partial, int n);

// Chunks of 8 * 256 values, with the last steps taken by one warp and no block-wide barrier.
void reduce_unroll_warps8(int *data, int *partial, int n);

#ifdef __cplusplus
}
#endif

#endif
