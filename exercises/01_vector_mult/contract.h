// The contract of exercise 01: what the grader calls, and what you may rely on. The grader includes
// this file for you.
//
// - n is from 1 to 2^27 (134217728). a, b and c hold n ints each, and never overlap.
// - No product overflows an int.
// - c starts as garbage, and every element must be written. a and b must not change.
// - Each function is called many times, so it must free whatever it allocates.
#ifndef CUDA_LADDER_CONTRACT_01_H
#define CUDA_LADDER_CONTRACT_01_H

#ifdef __cplusplus
extern "C" {
#endif

// Sets c[i] to a[i] * b[i]. The pointers are device pointers, 256-byte aligned. It may return
// before the GPU is done.
void vector_mult(const int *a, const int *b, int *c, int n);

// The same for host pointers. A kernel makes the products, and c holds them when the function
// returns. It has no speed limit.
void vector_mult_host(const int *a, const int *b, int *c, int n);

#ifdef __cplusplus
}
#endif

#endif
