// expect: uninitialized
// The host sets the inputs in managed memory, but not the total.
// says: uses total[0]

__global__ void add(const int *values, int *total) {
    atomicAdd(total, values[threadIdx.x]); /* FAULT */
}

int main() {
    int *values, *total;
    cudaMallocManaged(&values, 32 * sizeof(int));
    cudaMallocManaged(&total, sizeof(int));
    for (int i = 0; i < 32; i++) {
        values[i] = i;
    }
    add<<<1, 32>>>(values, total);
    cudaFree(values);
    cudaFree(total);
    return 0;
}
