// expect: clean
// The counting barriers; and lanes that skip part of a loop meet again for its next turn.
// prints: 22 1 0 4
#include <cstdio>

__global__ void count(int *out) {
    int t = threadIdx.x;
    int thirds = __syncthreads_count(t % 3 == 0);
    int any = __syncthreads_or(t == 63), all = __syncthreads_and(t < 63);
    int turns = 0, turn = 0;
    while (turn < 4) {
        turns += __all_sync(0xffffffff, turn++ < 4);
        if ((t + turn) % 2) continue;
        atomicAdd(&out[4], 1);
    }
    if (t == 0) {
        out[0] = thirds;
        out[1] = any;
        out[2] = all;
        out[3] = turns;
    }
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    count<<<1, 64>>>(d_out);
    int out[64];
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
    cudaFree(d_out);
    return 0;
}
