// expect: bad-pointer
// The kernel gets a buffer that was freed, and whose place a new one may have taken.
// says: which has been freed
// says: it was freed here

__global__ void fill(int *out) {
    out[threadIdx.x] = 1; /* FAULT */
}

int main() {
    int *d_old, *d_new;
    cudaMalloc(&d_old, 64 * sizeof(int));
    cudaFree(d_old);
    cudaMalloc(&d_new, 64 * sizeof(int));
    fill<<<1, 64>>>(d_old);
    cudaFree(d_new);
    return 0;
}
