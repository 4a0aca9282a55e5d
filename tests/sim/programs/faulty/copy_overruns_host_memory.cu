// expect: out-of-bounds
// The device buffer is large enough each time, but the host's is not.
// says: needs 4000 bytes of its destination, but that host buffer has only 1000
// says: needs 4000 bytes of its source, but that host buffer has only 2000
// says: but that is a smaller local variable
#include <cstdlib>

int main() {
    const int n = 1000, bytes = n * sizeof(int);
    int *counted_elements = (int *)malloc(n), *half = new int[n / 2](), *whole = new int[n];
    int *d_data;
    cudaMalloc(&d_data, bytes);
    cudaMemset(d_data, 0, bytes);
    cudaMemcpy(counted_elements, d_data, bytes, cudaMemcpyDeviceToHost); /* FAULT */
    cudaMemcpy(d_data, half, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(&whole, d_data, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_data);
    free(counted_elements);
    delete[] half;
    delete[] whole;
    return 0;
}
