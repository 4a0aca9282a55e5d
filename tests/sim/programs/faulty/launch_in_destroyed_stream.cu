// expect: launch
// says: its stream was never created, or has been destroyed

__global__ void work() {}

int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    work<<<1, 1, 0, stream>>>(); /* FAULT */
    return 0;
}
