// The contract of exercise 10: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - All pointers are device pointers. They are 256-byte aligned, and the arrays never overlap.
// - n is from 1 to 2^27 (134217728). in holds n ints, of either sign, and must not change.
// - A chunk is 256 consecutive values, and the last may be short. So partial holds n / 256 ints,
//   rounded up. No value is INT_MIN, and no sum of a chunk's values overflows an int.
// - Every output starts as garbage, and every element of it must be written.
// - A function may return before the GPU is done. It is called many times, so it must free whatever
//   it allocates.
#ifndef CUDA_LADDER_CONTRACT_10_H
#define CUDA_LADDER_CONTRACT_10_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets out[i] to the absolute value of in[i].
void absolute(const int *in, int *out, int n);

// Sets *count to the number of values above 0.
void count_positive(const int *in, int *count, int n);

// Sets out[i] to in[n - 1 - i].
void reverse(const int *in, int *out, int n);

// Sets partial[k] to the largest value in the k-th chunk.
void chunk_maxima(const int *in, int *partial, int n);

// Sets partial[k] to the sum of the k-th chunk.
void chunk_sums(const int *in, int *partial, int n);

#ifdef __cplusplus
}
#endif

#endif
