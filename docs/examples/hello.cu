// The smallest CUDA program: six threads, in two blocks, each say who they are.
#include "cuda_check.h"

__global__ void hello(void) {
    printf("thread %u of block %u\n", threadIdx.x, blockIdx.x);
}

int main(void) {
    hello<<<2, 3>>>();
    CUDA_CHECK_LAUNCH();
    CUDA_CHECK(cudaDeviceSynchronize());
    return 0;
}
