// The round trip through global memory: allocate, copy in, launch, copy back, free.
#include "cuda_check.h"

enum { LENGTH = 8 };

__global__ void capitalize(char *text) {
    char letter = text[threadIdx.x];        // from global memory to a register
    text[threadIdx.x] = letter - 'a' + 'A'; // and back
}

int main(void) {
    char text[] = "stressed";
    char *device_text;
    CUDA_CHECK(cudaMalloc(&device_text, LENGTH));
    CUDA_CHECK(cudaMemcpy(device_text, text, LENGTH, cudaMemcpyHostToDevice));

    capitalize<<<1, LENGTH>>>(device_text);
    CUDA_CHECK_LAUNCH();

    printf("before the copy back: %s\n", text);
    CUDA_CHECK(cudaMemcpy(text, device_text, LENGTH, cudaMemcpyDeviceToHost));
    printf("after the copy back:  %s\n", text);
    CUDA_CHECK(cudaFree(device_text));
    return 0;
}
