// expect: barrier
// Half of a warp shuffles with a full mask, while the other half waits at a barrier.
// says: waits for thread 16

__global__ void pair_up(int *out) {
    int value = threadIdx.x;
    if (threadIdx.x < 16) {
        value += __shfl_xor_sync(0xffffffff, value, 1); /* FAULT */
    }
    __syncthreads();
    out[threadIdx.x] = value;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    pair_up<<<1, 32>>>(d_out);
    cudaFree(d_out);
    return 0;
}
