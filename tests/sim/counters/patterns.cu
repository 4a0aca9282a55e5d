// Launches whose hardware counters are recorded in patterns.tsv: wide, narrow, repeated and partial
// accesses, and shared accesses that ptxas merges.
#include <stdio.h>

enum Pattern {
    UNIT,
    SAME,
    PAIRS,
    ALTERNATE,
    BY_8,
    BY_16,
    MOD_8,
    MOD_16,
    STRIDE_2,
    STRIDE_8,
    MIXED
};

__device__ int index_for(int pattern, int t) {
    switch (pattern) {
    case SAME: return 0;
    case PAIRS: return t / 2;
    case ALTERNATE: return t % 2;
    case BY_8: return t / 8;
    case BY_16: return t / 16;
    case MOD_8: return t % 8;
    case MOD_16: return t % 16;
    case STRIDE_2: return 2 * t;
    case STRIDE_8: return 8 * t;
    case MIXED: return (t * t * 7 + t * 3) % 61;
    default: return t;
    }
}

// One warp, of which only the lanes in `lanes` store and load.
template <typename T>
__global__ void through_shared(const T *in, T *out, int pattern, unsigned lanes) {
    __shared__ T cells[256];
    int t = threadIdx.x, i = index_for(pattern, t);
    if (!(lanes >> t & 1)) return;
    cells[i] = in[i];
    __syncthreads();
    out[i] = cells[index_for(pattern, t ^ (int)(blockIdx.x))];
}

template <typename T>
void try_patterns(const void *in, void *out) {
    for (int pattern = UNIT; pattern <= MIXED; pattern++)
        through_shared<<<1, 32>>>((const T *)in, (T *)out, pattern, 0xffffffff);
    const unsigned some_lanes[] = {0x1, 0xffff, 0x00ff00ff, 0x55555555, 0x11111111, 0x80000001};
    for (unsigned lanes : some_lanes)
        through_shared<<<1, 32>>>((const T *)in, (T *)out, UNIT, lanes);
}

__global__ void one_thread_sums(const int *in, int *out) {
    __shared__ int s[256];
    s[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x != 0) return;
    int sum = 0;
    for (int i = 0; i < 256; i++)
        sum += s[i];
    *out = sum;
}

__global__ void one_thread_sums_doubles(const double *in, double *out, int count) {
    __shared__ double s[256];
    s[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x != 0) return;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += s[i];
    *out = sum;
}

__global__ void stencil(const float *in, float *out) {
    __shared__ float s[260];
    int t = threadIdx.x;
    s[t] = in[t];
    if (t < 4) s[256 + t] = in[256 + t];
    __syncthreads();
    out[t] = s[t] + s[t + 1] + s[t + 2] + s[t + 3] + s[t + 4];
}

__global__ void four_each(const int *in, int *out) {
    __shared__ int s[1024];
    int t = threadIdx.x;
    for (int k = 0; k < 4; k++)
        s[4 * t + k] = in[4 * t + k];
    __syncthreads();
    int u = 255 - t;
    out[t] = s[4 * u] * s[4 * u + 1] + s[4 * u + 2] * s[4 * u + 3];
}

__global__ void two_each(const int *in, int *out) {
    __shared__ int s[512];
    int t = threadIdx.x;
    s[t] = in[t];
    s[t + 256] = in[t + 256];
    __syncthreads();
    out[t] = s[2 * t] * s[2 * t + 1];
}

template <int TILE, int PAD>
__global__ void tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float left[TILE][TILE + PAD], right[TILE][TILE + PAD];
    int x = threadIdx.x, y = threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k += TILE) {
        left[y][x] = a[y * n + k + x];
        right[y][x] = b[(k + y) * n + x];
        __syncthreads();
        for (int j = 0; j < TILE; j++)
            sum += left[y][j] * right[j][x];
        __syncthreads();
    }
    c[y * n + x] = sum;
}

__global__ void in_place(int *data) {
    int t = threadIdx.x;
    for (int half = 1; half < blockDim.x; half *= 2) {
        if (t % (2 * half) == 0) data[t] += data[t + half];
        __syncthreads();
    }
}

struct Point {
    float x, y, z;
};

__global__ void structs(const Point *in, Point *out) {
    out[threadIdx.x] = in[threadIdx.x];
}

__global__ void either_side(const int *__restrict__ a, const int *__restrict__ b, int *out) {
    int t = threadIdx.x;
    out[t] = (t % 3 ? a : b)[t];
}

__global__ void uneven_loop(const int *in, int *out) {
    int t = threadIdx.x, sum = 0;
#pragma unroll 1
    for (int k = 0; k < t % 7; k++)
        sum += in[k * 64 + t];
    out[t] = sum;
}

__global__ void shuffles_and_atomics(const int *in, int *out) {
    __shared__ int bins[32];
    int t = threadIdx.x;
    if (t < 32) bins[t] = 0;
    __syncthreads();
    atomicAdd(&bins[t * t % 32], __shfl_xor_sync(0xffffffff, in[t], 1));
    __syncthreads();
    if (t < 32) atomicAdd(&out[t], bins[t]);
}

int main(void) {
    const size_t bytes = 1 << 16;
    void *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemset(in, 0, bytes);
    cudaMemset(out, 0, bytes);

    try_patterns<char>(in, out);
    try_patterns<int>(in, out);
    try_patterns<double>(in, out);
    try_patterns<int4>(in, out);
    one_thread_sums<<<1, 256>>>((int *)in, (int *)out);
    one_thread_sums_doubles<<<1, 256>>>((double *)in, (double *)out, 256);
    stencil<<<1, 256>>>((float *)in, (float *)out);
    four_each<<<1, 256>>>((int *)in, (int *)out);
    two_each<<<1, 256>>>((int *)in, (int *)out);
    tiled<8, 0><<<1, dim3(8, 8)>>>((float *)in, (float *)in, (float *)out, 64);
    tiled<16, 1><<<1, dim3(16, 16)>>>((float *)in, (float *)in, (float *)out, 64);
    tiled<16, 2><<<1, dim3(16, 16)>>>((float *)in, (float *)in, (float *)out, 64);
    tiled<32, 0><<<1, dim3(32, 32)>>>((float *)in, (float *)in, (float *)out, 64);
    tiled<32, 1><<<1, dim3(32, 32)>>>((float *)in, (float *)in, (float *)out, 64);
    in_place<<<1, 256>>>((int *)out);
    structs<<<1, 100>>>((Point *)in, (Point *)out);
    either_side<<<1, 64>>>((int *)in, (int *)in + 1024, (int *)out);
    uneven_loop<<<1, 64>>>((int *)in, (int *)out);
    shuffles_and_atomics<<<1, 128>>>((int *)in, (int *)out);

    cudaError_t status = cudaDeviceSynchronize();
    printf("%s\n", cudaGetErrorName(status));
    cudaFree(in);
    cudaFree(out);
    return status != cudaSuccess;
}
