// expect: out-of-bounds
// The filter has three taps, and the loop reads four.
// says: reads taps[3]

__constant__ int taps[3] = {1, 2, 1};
__constant__ int other[3] = {7, 7, 7};

__global__ void filter(int *out, int n) {
    for (int i = 0; i <= n; i++) {
        out[threadIdx.x] += taps[i] * other[0]; /* FAULT */
    }
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    filter<<<1, 64>>>(d_out, 3);
    cudaFree(d_out);
    return 0;
}
