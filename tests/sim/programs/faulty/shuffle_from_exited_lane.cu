// expect: barrier
// Threads past the end return, and the others then add what they shuffle from them.
// says: takes no part in this shuffle

__global__ void warp_sum(int *out, int n) {
    if (threadIdx.x >= n) return;
    int value = 1;
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_down_sync(0xffffffff, value, offset); /* FAULT */
    }
    if (threadIdx.x == 0) *out = value;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    warp_sum<<<1, 32>>>(d_out, 20);
    cudaFree(d_out);
    return 0;
}
