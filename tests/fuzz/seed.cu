// Small, so that the fuzzer's changes land on something that matters, but with one of most things
// that PTX can declare.
#include <cstdio>

struct pair {
    short small;
    double large[2];
};

__constant__ float weights[2] = {0.5f, -2};
__device__ const float *chosen_weights = weights;
__managed__ int calls;

__device__ __noinline__ pair doubled(pair p) {
    return {short(2 * p.small), {p.large[1], p.large[0]}};
}

__device__ pair (*transform)(pair) = doubled;

extern "C" __global__ void __launch_bounds__(64) seed(int4 *out, pair p) {
    __shared__ int tile[4][16];
    extern __shared__ int more[];
    int t = threadIdx.x, own[3] = {t, 2, 3};
    tile[t / 16][t % 16] = own[t % 3];
    __syncthreads();
    while (t < more[t])
        t += __shfl_down_sync(~0U, tile[1][t], 1) + atomicAdd(&calls, 1);
    asm("{ ways: .branchtargets a, b; brx.idx %0, ways; a: add.s32 %0, %0, 1; b: }" : "+r"(t));
    if (t == 5) printf("%f\n", *chosen_weights * transform(p).large[0]);
    out[t] = {t, 1, 2, 3};
}
