// Prints the estimates for work that crowds a cache or an address, and for its harmless twins.
#include <stdio.h>

extern "C" {
#include "sim/sim.h"
}

enum { N = 1 << 25, THREADS = 256 };

__global__ void gather(const float *in, float *out, int stride) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 256; i++)
        sum += in[threadIdx.x % 32 * stride + i % 16 * 32 + i / 16];
    out[threadIdx.x] = sum;
}

// With a run for each thread in each of two arrays, the resident warps need twice L1's lines.
template <bool MAY_UNROLL>
__global__ void walk(const float *in, float *out, int length) {
    in += (blockIdx.x * THREADS + threadIdx.x) * length;
    float sum = 0;
    if (MAY_UNROLL) {
        for (int k = 0; k < length; k++)
            sum += in[k] * in[N / 2 + k];
    } else {
#pragma unroll 4
        for (int k = 0; k < length; k++)
            sum += in[k] * in[N / 2 + k];
    }
    out[threadIdx.x] = sum;
}

__global__ void read_twice(const float *in, float *out, int length) {
    float sum = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int i = threadIdx.x; i < length; i += THREADS)
            sum += in[blockIdx.x * length + i] * sum;
    out[threadIdx.x] = sum;
}

// Each store has a part of 32 sectors. They are the same ones each time, unless `step` is large.
__global__ void store_parts(float *out, int step) {
#pragma unroll 1
    for (int k = 0; k < 8; k++)
        out[(blockIdx.x * THREADS + threadIdx.x) * 8 + k * step] = k;
}

// The first blocks have an address in common, and each of the others has one far from the rest.
__global__ void add_up(float *out, int sharing_blocks) {
    atomicAdd(&out[blockIdx.x < sharing_blocks ? 0 : blockIdx.x * 1024], 1.0f);
}

// This program is linked without --wrap, so it stands in for the linker.
extern "C" {
void *__wrap_memcpy(void *to, const void *from, size_t bytes);
void *__real_memcpy(void *to, const void *from, size_t bytes) {
    return memcpy(to, from, bytes);
}
void *__real_memmove(void *to, const void *from, size_t bytes) {
    return memmove(to, from, bytes);
}
}

// nvcc leaves this loop in the PTX. Unless it is forbidden to, ptxas unrolls it fully.
template <bool FORBIDDEN>
__global__ void window(float *out) {
    __shared__ float tile[7][THREADS + 6];
    for (int i = threadIdx.x; i < 7 * (THREADS + 6); i += THREADS)
        tile[i / (THREADS + 6)][i % (THREADS + 6)] = i;
    __syncthreads();
    float sum = 0;
    if (FORBIDDEN) {
#pragma unroll 1
        for (int i = 0; i < 49; i++)
            sum += tile[i / 7][threadIdx.x + i % 7];
    } else {
        for (int i = 0; i < 49; i++)
            sum += tile[i / 7][threadIdx.x + i % 7];
    }
    out[blockIdx.x * THREADS + threadIdx.x] = sum;
}

// With a spread of 0 all lanes use the same word of their arrays, and otherwise different ones.
template <int WORDS>
__global__ void tally_locally(float *out, int spread) {
    int counts[WORDS] = {};
    for (int i = 0; i < 512; i++)
        counts[(7 * i + spread * threadIdx.x) % WORDS]++;
    out[blockIdx.x * THREADS + threadIdx.x] = counts[spread];
}

// One warp, so only its own loads can be in flight together.
__global__ void trickle(const float *in, float *out, int length) {
    float sum = 0;
    for (int i = threadIdx.x; i < length; i += 32)
        sum += in[i];
    out[threadIdx.x] = sum;
}

// The same with a step that is no constant, which ptxas unrolls no further.
__global__ void trickle_by_step(const float *in, float *out, int length, int step) {
    float sum = 0;
    for (int i = threadIdx.x; i < length; i += step)
        sum += in[i];
    out[threadIdx.x] = sum;
}

__global__ void trickle_indirectly(const int *in, float *out, int length) {
    int sum = 0;
    for (int i = threadIdx.x; i < length; i += 32)
        sum += in[in[i] & 31];
    out[threadIdx.x] = sum;
}

template <class Work>
static void print_row(const char *name, Work work) {
    static sim_costs costs;
    sim_take_costs(&costs);
    work();
    sim_take_costs(&costs);
    printf("%s %g\n", name, costs.milliseconds);
}

static void time_graph(float *out) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
    for (int i = 0; i < 50; i++)
        add_up<<<1, 1, 0, cudaStreamPerThread>>>(out, 0);
    cudaStreamEndCapture(cudaStreamPerThread, &graph);
    cudaGraphInstantiate(&executable, graph);
    print_row("first_launch", [&] { cudaGraphLaunch(executable, 0); });
    print_row("second_launch", [&] { cudaGraphLaunch(executable, 0); });
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
}

int main() {
    static char from[1 << 20], to[1 << 20];
    float *in, *out;
    sim_start_sampling();
    cudaMalloc(&in, N * sizeof(float));
    cudaMalloc(&out, N * sizeof(float));
    print_row("one_bank", [&] { gather<<<1056, THREADS>>>(in, out, 32); });
    print_row("all_banks", [&] { gather<<<1056, THREADS>>>(in, out, 33); });
    print_row("one_word", [&] { gather<<<1056, THREADS>>>(in, out, 0); });
    print_row("word_for_each", [&] { gather<<<1056, THREADS>>>(in, out, 1); });
    print_row("constant_step", [&] { trickle<<<1, 32>>>(in, out, 1 << 17); });
    print_row("variable_step", [&] { trickle_by_step<<<1, 32>>>(in, out, 1 << 17, 32); });
    print_row("indirect", [&] { trickle_indirectly<<<1, 32>>>((int *)in, out, 1 << 17); });
    print_row("short_runs", [&] { walk<false><<<N / 2 / 9 / THREADS, THREADS>>>(in, out, 9); });
    print_row("long_runs", [&] { walk<false><<<N / 2 / 49 / THREADS, THREADS>>>(in, out, 49); });
    print_row("unrolled", [&] { walk<true><<<N / 2 / 49 / THREADS, THREADS>>>(in, out, 49); });
    print_row("short_rows", [&] { read_twice<<<N / 4096, THREADS>>>(in, out, 4096); });
    print_row("long_rows", [&] { read_twice<<<N / 16384, THREADS>>>(in, out, 16384); });
    print_row("same_sectors", [&] { store_parts<<<2048, THREADS>>>(out, 1); });
    print_row("new_sectors", [&] { store_parts<<<2048, THREADS>>>(out, N / 8); });
    print_row("no_hot_spot", [&] { add_up<<<16384, THREADS>>>(out, 0); });
    print_row("hot_spot", [&] { add_up<<<16384, THREADS>>>(out, 41); });
    print_row("folded", [&] { window<false><<<16384, THREADS>>>(out); });
    print_row("kept_as_loop", [&] { window<true><<<16384, THREADS>>>(out); });
    print_row("small_array", [&] { tally_locally<16><<<2048, THREADS>>>(out, 0); });
    print_row("scattered_in_l1", [&] { tally_locally<16><<<2048, THREADS>>>(out, 1); });
    print_row("lone_array", [&] { tally_locally<16><<<1, 32>>>(out, 0); });
    print_row("large_array", [&] { tally_locally<256><<<2048, THREADS>>>(out, 0); });
    print_row("scattered_array", [&] { tally_locally<256><<<2048, THREADS>>>(out, 1); });
    print_row("host_copy", [&] { __wrap_memcpy(to, from, sizeof to), add_up<<<1, 1>>>(out, 0); });
    time_graph(out);
    cudaFree(in);
    cudaFree(out);
}
