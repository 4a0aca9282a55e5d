// expect: hang
// Every block waits for a flag that nobody sets.
// says: for a change that no thread makes

__global__ void wait_for(volatile int *flag) {
    while (*flag == 0) { /* FAULT */
    }
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    wait_for<<<8, 64>>>(d_out);
    cudaFree(d_out);
    return 0;
}
