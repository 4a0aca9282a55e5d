// expect: out-of-bounds
// The recursion steps over its base case.
// says: overflows its stack

__device__ int count_down(int n) {
    return n == 0 ? 0 : 1 + count_down(n - 2); /* FAULT */
}

__global__ void count(int *out) {
    *out = count_down(7);
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    count<<<1, 1>>>(d_out);
    cudaFree(d_out);
    return 0;
}
