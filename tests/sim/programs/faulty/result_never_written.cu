// expect: uninitialized
// The kernel fills one buffer, and the host fetches the other.
// says: from d_result, but none of them has been given a value

__global__ void fill(int *out) {
    out[threadIdx.x] = 1;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    int *d_result, result[64];
    cudaMalloc(&d_result, sizeof(result));
    fill<<<1, 64>>>(d_out);
    cudaMemcpy(result, d_result, sizeof(result), cudaMemcpyDeviceToHost); /* FAULT */
    cudaFree(d_result);
    cudaFree(d_out);
    return 0;
}
