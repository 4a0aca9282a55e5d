// expect: race
// The old unrolled last warp, in place in global memory, on data that is all zeros.
// says: volatile does not keep threads in step

__global__ void tail(volatile int *data) {
    int t = threadIdx.x;
    data[t] += data[t + 32];
    data[t] += data[t + 16]; /* FAULT */
    data[t] += data[t + 8];  /* FAULT */
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    tail<<<1, 32>>>(d_out);
    cudaFree(d_out);
    return 0;
}
