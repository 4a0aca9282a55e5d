// expect: uninitialized
// Only some threads give the variable a value, but all of them store it.
// says: uses value before

__global__ void classify(int *out) {
    int value;
    if (threadIdx.x < 10) {
        value = 1;
    }
    out[threadIdx.x] = value; /* FAULT */
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    classify<<<1, 64>>>(d_out);
    cudaFree(d_out);
    return 0;
}
