// expect: hang
// The stride is halved, but the test lets it stay at 0 for ever.
// says: CUDA_SIM_BUDGET

__global__ void halve(int *out) {
    for (int stride = 32; stride >= 0; stride /= 2) { /* FAULT */
        out[threadIdx.x] += stride;
    }
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    halve<<<1, 64>>>(d_out);
    cudaFree(d_out);
    return 0;
}
