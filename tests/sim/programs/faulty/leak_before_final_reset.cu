// expect: leak
// A cudaDeviceReset at the end is no excuse for a buffer that was forgotten.
// says: d_scratch (400 bytes) is never freed

int main() {
    int *d_scratch;
    cudaMalloc(&d_scratch, 100 * sizeof(int)); /* FAULT */
    cudaDeviceReset();
    return 0;
}
