// The kernels that the lessons' figures show. Each makes one pattern of lanes or addresses, and
// computes nothing of use. `make figures` profiles them, and keeps the pictures.
#include "cuda_check.h"

enum { THREADS = 128, WARP = 32, ROW = 1024, ELEMENTS = WARP * ROW };

__global__ void past_the_end(const int *in, int *out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = in[threadIdx.x];
}

__global__ void one_thread_finishes(const int *in, int *out) {
    __shared__ int values[THREADS];
    values[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(out, values[in[0]]);
}

__global__ void side_by_side(const double *in, double *out) {
    out[threadIdx.x] = in[threadIdx.x];
}

__global__ void own_stretch(const double *in, double *out) {
    out[threadIdx.x] = in[threadIdx.x * 100];
}

// The lanes that work in two kinds of tree: every second, fourth, eighth; or the first so many.
__global__ void scattered_workers(int *out) {
    for (unsigned apart = 2; apart <= blockDim.x; apart *= 2) {
        if (threadIdx.x % apart == 0) out[threadIdx.x]++;
        __syncthreads();
    }
}

__global__ void first_workers(int *out) {
    for (unsigned workers = blockDim.x / 2; workers > 0; workers /= 2) {
        if (threadIdx.x < workers) out[threadIdx.x]++;
        __syncthreads();
    }
}

__global__ void along_a_row(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x];
}

__global__ void down_a_column(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x * ROW];
}

__global__ void same_value(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x / 16 * ROW];
}

__global__ void tile(int *out) {
    __shared__ int values[WARP][WARP];
    for (int row = 0; row < WARP; row++)
        values[row][threadIdx.x] = row;
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x][0];
}

__global__ void wide(const int4 *in, int4 *out) {
    out[threadIdx.x] = in[threadIdx.x];
}

__global__ void random_bins(int *out) {
    __shared__ int bins[256];
    unsigned mixed = (threadIdx.x + 1) * 2654435761U;
    unsigned bin = (mixed ^ mixed >> 15) * 2246822519U >> 24;
    bins[bin] = 1;
    __syncthreads();
    out[threadIdx.x] = bins[bin];
}

__global__ void warp_scan(int *out) {
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        if (threadIdx.x >= distance) out[threadIdx.x]++;
        __syncwarp();
    }
}

int main(void) {
    int *in, *out;
    CUDA_CHECK(cudaMalloc(&in, ELEMENTS * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&out, ELEMENTS * sizeof(int)));
    CUDA_CHECK(cudaMemset(in, 0, ELEMENTS * sizeof(int)));
    CUDA_CHECK(cudaMemset(out, 0, ELEMENTS * sizeof(int)));

    past_the_end<<<1, THREADS>>>(in, out, 75);
    one_thread_finishes<<<1, THREADS>>>(in, out);
    side_by_side<<<1, WARP>>>((double *)in, (double *)out);
    own_stretch<<<1, WARP>>>((double *)in, (double *)out);
    scattered_workers<<<1, THREADS>>>(out);
    first_workers<<<1, THREADS>>>(out);
    along_a_row<<<1, WARP>>>(in, out);
    down_a_column<<<1, WARP>>>(in, out);
    same_value<<<1, WARP>>>(in, out);
    tile<<<1, WARP>>>(out);
    wide<<<1, WARP>>>((int4 *)in, (int4 *)out);
    random_bins<<<1, WARP>>>(out);
    warp_scan<<<1, WARP>>>(out);
    CUDA_CHECK_LAUNCH();

    CUDA_CHECK(cudaFree(in));
    CUDA_CHECK(cudaFree(out));
    return 0;
}
