// expect: uninitialized
// The sum is declared without a value.
// says: uses sum before it has been given a value

__global__ void add_up(int *out, int n) {
    int sum;
    for (int i = 0; i < n; i++) {
        sum += i; /* FAULT */
    }
    out[threadIdx.x] = sum;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    add_up<<<1, 64>>>(d_out, 5);
    cudaFree(d_out);
    return 0;
}
