// expect: out-of-bounds
// The loop writes one element past a local array, where another one lies.
// says: writes window[4], but window has only 4 elements

__global__ void slide(int *out, int n) {
    int window[4];
    int weights[4] = {1, 2, 3, 4};
    for (int i = 0; i <= n; i++) {
        window[i] = i; /* FAULT */
    }
    out[threadIdx.x] = window[threadIdx.x % 4] * weights[threadIdx.x % 4];
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    slide<<<1, 64>>>(d_out, 4);
    cudaFree(d_out);
    return 0;
}
