// stage: technique
// says: each warp's load touches 32 sectors where 4 would do
// Each thread walks a whole chunk by itself, so no threads cooperate.
#include "cuda_check.h"

__global__ void shared_dot_kernel(const int *a, const int *b, int *partial, int n) {
    int chunk = blockIdx.x * blockDim.x + threadIdx.x, first = chunk * 256;
    if (first >= n) return;
    int sum = 0;
    for (int i = first; i < min(n, first + 256); i++)
        sum += a[i] * b[i];
    partial[chunk] = sum;
}

void shared_dot(const int *a, const int *b, int *partial, int n) {
    shared_dot_kernel<<<(n + 65535) / 65536, 256>>>(a, b, partial, n);
    CUDA_CHECK_LAUNCH();
}
