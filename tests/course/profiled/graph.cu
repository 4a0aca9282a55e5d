// A plain launch, two that a graph makes, and another plain one.
#include "cuda_check.h"

__global__ void fill(int *out) {
    out[threadIdx.x] = 1;
}

__global__ void add_one(int *out) {
    out[threadIdx.x]++;
}

int main() {
    int *data;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CUDA_CHECK(cudaMalloc(&data, 32 * sizeof(int)));
    CUDA_CHECK(cudaStreamCreate(&stream));
    fill<<<1, 32, 0, stream>>>(data);

    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    add_one<<<1, 32, 0, stream>>>(data);
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph));
    CUDA_CHECK(cudaGraphLaunch(executable, stream));
    CUDA_CHECK(cudaGraphLaunch(executable, stream));

    add_one<<<1, 32, 0, stream>>>(data);
    CUDA_CHECK(cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaGraphExecDestroy(executable));
    CUDA_CHECK(cudaGraphDestroy(graph));
    CUDA_CHECK(cudaStreamDestroy(stream));
    CUDA_CHECK(cudaFree(data));
}
