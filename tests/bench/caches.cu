// The kernels that the time model's caches are fitted to. None is an exercise's.
#include "time_call.h"

#include <initializer_list>

enum { N = 1 << 26, SIDE = 8192 };

__device__ unsigned thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// Every load hits in L1. The lanes are `stride` words apart.
template <typename T>
__global__ void gather(const T *in, float *out, int stride, int zero) {
    float most = 0;
#pragma unroll 16
    for (int i = 0; i < 512; i++) {
        T value = in[threadIdx.x % 32 * stride + i % 16 * 32 + i / 16 * zero];
        for (int k = 0; k < sizeof(T) / sizeof(float); k++)
            most = fmaxf(most, ((float *)&value)[k]);
    }
    out[thread_index()] = most;
}

// Each thread walks along a run of its own in each array, so L1 has to keep a line for each.
template <int ARRAYS, int UNROLL>
__global__ void walk(const float *in, float *out, int length) {
    float most = 0;
#pragma unroll UNROLL
    for (int k = 0; k < length; k++)
        for (int array = 0; array < ARRAYS; array++)
            most = fmaxf(most, in[array * (N / ARRAYS) + thread_index() * length + k]);
    out[thread_index()] = most;
}

// The same for two arrays, unrolled as the compiler sees fit.
__global__ void walk_freely(const float *in, float *out, int length) {
    const float *first = in + thread_index() * length, *second = first + N / 2;
    float most = 0;
    for (int k = 0; k < length; k++)
        most = fmaxf(most, first[k] - second[k]);
    out[thread_index()] = most;
}

// Each block goes over its stretch twice, and may write it out the second time.
template <bool WRITES>
__global__ void revisit(const float *__restrict__ in, float *__restrict__ out, int length) {
    float most = 0, least = 0;
    in += blockIdx.x * length;
#pragma unroll 8
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        most = fmaxf(most, in[i]);
#pragma unroll 8
    for (int i = threadIdx.x; i < length; i += blockDim.x) {
        least = fminf(least, in[i] - most);
        if (WRITES) out[blockIdx.x * length + i] = in[i] - most;
    }
    if (!WRITES) out[thread_index()] = least;
}

// Each thread fills a run of its own, a word at a time.
__global__ void fill_runs(float *out, int length) {
#pragma unroll 1
    for (int k = 0; k < length; k++)
        out[thread_index() * length + k] = k;
}

// A block's 4096 words go to `piles` places far apart, in a scrambled order.
__global__ void deal(float *out, int piles) {
    int each = 4096 / piles;
#pragma unroll 4
    for (int k = 0; k < 16; k++) {
        int i = k * 256 + threadIdx.x;
        out[i * 77 % piles * (N / piles) + blockIdx.x * each + i / piles] = k;
    }
}

// `sharers` neighboring threads add to one address.
__global__ void tally(float *out, int sharers) {
    atomicAdd(&out[thread_index() / sharers], 1.0f);
}

// Each thread steps through an array in local memory. With a `spread` of 0, all use the same word.
template <int WORDS>
__global__ void own_array(float *out, unsigned spread, int steps) {
    float words[WORDS] = {};
    unsigned state = 1 + spread * thread_index();
    for (int step = 0; step < steps; step++) {
        state = state * 1664525 + 1013904223;
        words[(state >> 16) % WORDS] += step;
    }
    out[thread_index()] = words[state % WORDS];
}

// The brightest pixel in a square. Each load has a bounds test of its own.
template <int RADIUS>
__global__ void dilate(const float *in, float *out, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float most = 0;
#pragma unroll
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
#pragma unroll
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            if (y + dy >= 0 && y + dy < side && x + dx >= 0 && x + dx < side)
                most = fmaxf(most, in[(y + dy) * side + x + dx]);
    out[y * side + x] = most;
}

// The same along a line, where the test chooses between the load and a zero.
template <int TAPS>
__global__ void widen(const float *in, float *out, int n) {
    int i = thread_index();
    float most = 0;
#pragma unroll
    for (int k = -TAPS / 2; k <= TAPS / 2; k++)
        most = fmaxf(most, i + k >= 0 && i + k < n ? in[i + k] : 0);
    out[i] = most;
}

// A few warps have the GPU to themselves, so nothing hides their loads' latency.
template <int UNROLL>
__global__ void trickle(const float *in, float *out, int length) {
    in += blockIdx.x * length;
    float most = 0;
#pragma unroll UNROLL
    for (int i = threadIdx.x; i < length; i += 32)
        most = fmaxf(most, in[i]);
    out[thread_index()] = most;
}

// The same, unrolled as the compiler sees fit. With LOOKS_UP, each word picks an entry of a table.
template <bool LOOKS_UP>
__global__ void trickle_freely(const unsigned *in, const unsigned *table, unsigned *out, int length,
                               unsigned mask) {
    in += blockIdx.x * length;
    unsigned most = 0;
    for (int i = threadIdx.x; i < length; i += 32)
        most = max(most, LOOKS_UP ? table[(in[i] + i * 0x9e3779b1u) >> 8 & mask] : in[i]);
    out[thread_index()] = most;
}

// A case's name starts with the value of the variable that it sweeps.
#define CASE(variable, ...)                                                                        \
    do {                                                                                           \
        printf(#variable " %d: ", variable);                                                       \
        TIME(__VA_ARGS__);                                                                         \
    } while (0)

int main(void) {
    float *a, *b;
    CUDA_CHECK(cudaMalloc(&a, N * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&b, N * sizeof(float)));
    CUDA_CHECK(cudaMemset(a, 1, N * sizeof(float)));
    for (int stride : {1, 2, 9, 17, 32, 33, 40})
        CASE(stride, gather<<<264, 1024>>>(a, b, stride, 0));
    for (int stride : {1, 2, 9})
        CASE(stride, gather<<<264, 1024>>>((float4 *)a, b, stride, 0));
    for (int length : {9, 17, 33, 64, 65, 129}) {
        CASE(length, walk<1, 1><<<N / length / 256, 256>>>(a, b, length));
        CASE(length, walk<1, 4><<<N / length / 256, 256>>>(a, b, length));
        CASE(length, walk<2, 1><<<N / length / 512, 256>>>(a, b, length));
        CASE(length, walk<2, 4><<<N / length / 512, 256>>>(a, b, length));
        CASE(length, walk_freely<<<N / length / 512, 256>>>(a, b, length));
        CASE(length, walk<4, 1><<<N / length / 1024, 256>>>(a, b, length));
        CASE(length, walk<2, 1><<<N / length / 64, 32>>>(a, b, length));
    }
    for (int length : {2048, 4096, 6144, 8192, 12288, 16384, 32768}) {
        CASE(length, revisit<false><<<N / length, 256>>>(a, b, length));
        CASE(length, revisit<true><<<N / length, 256>>>(a, b, length));
    }
    for (int length : {2, 3, 4, 8, 16, 32})
        CASE(length, fill_runs<<<N / length / 256, 256>>>(b, length));
    for (int piles : {4, 16, 64, 256})
        CASE(piles, deal<<<N / 4096, 256>>>(b, piles));
    for (int sharers : {1, 4, 32, 256, 4096, 65536})
        CASE(sharers, tally<<<N / 1024, 256>>>(b, sharers));
    for (int spread : {0, 7919}) {
        CASE(spread, own_array<16><<<2112, 128>>>(b, spread, 256));
        CASE(spread, own_array<64><<<2112, 128>>>(b, spread, 256));
        CASE(spread, own_array<192><<<2112, 128>>>(b, spread, 256));
        CASE(spread, own_array<192><<<528, 128>>>(b, spread, 1024));
        CASE(spread, own_array<512><<<2112, 128>>>(b, spread, 256));
        CASE(spread, own_array<96><<<4224, 64>>>(b, spread, 512));
        CASE(spread, own_array<384><<<4224, 32>>>(b, spread, 512));
        CASE(spread, own_array<384><<<528, 32>>>(b, spread, 1024));
    }
    for (int shift : {1, 8, 16})
        CASE(shift, gather<<<264, 1024>>>(a + shift, b, 1, 0));
    for (int width : {16, 32, 128}) {
        dim3 block(width, 256 / width), grid(SIDE / block.x, SIDE / block.y);
        CASE(width, dilate<1><<<grid, block>>>(a, b, SIDE));
        CASE(width, dilate<3><<<grid, block>>>(a, b, SIDE));
    }
    TIME(widen<9><<<N / 256, 256>>>(a, b, N));
    TIME(widen<33><<<N / 256, 256>>>(a, b, N));

    // More than L2 holds, so that every run finds it in memory.
    const int length = N / 128;
    unsigned *bits = (unsigned *)a, *out = (unsigned *)b;
    TIME(trickle<1><<<128, 32>>>(a, b, length));
    TIME(trickle<4><<<128, 32>>>(a, b, length));
    TIME(trickle<16><<<128, 32>>>(a, b, length));
    TIME(trickle_freely<false><<<128, 32>>>(bits, bits, out, length, 0));
    for (int mask : {1023, 65535, 1048575})
        CASE(mask, trickle_freely<true><<<128, 32>>>(bits, out + N / 2, out, length, mask));
    CUDA_CHECK(cudaFree(a));
    CUDA_CHECK(cudaFree(b));
    return 0;
}
