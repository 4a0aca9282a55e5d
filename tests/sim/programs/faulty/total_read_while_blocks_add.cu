// expect: race
// The last thread reads a total to which other blocks may still be adding.
// says: reads d_out[0]

__global__ void count(int *out) {
    atomicAdd(&out[0], 1);
    __syncthreads();
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {
        out[1] = out[0]; /* FAULT */
    }
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    count<<<4, 64>>>(d_out);
    cudaFree(d_out);
    return 0;
}
