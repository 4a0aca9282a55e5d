// expect: uninitialized
// A thread counts into a local array that it never set to zero.
// says: counts[0], which was never written

__global__ void count(int *out) {
    int counts[4];
    for (int i = 0; i < 8; i++) {
        counts[i % 4]++; /* FAULT */
    }
    out[threadIdx.x] = counts[threadIdx.x % 4];
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    count<<<1, 64>>>(d_out);
    cudaFree(d_out);
    return 0;
}
