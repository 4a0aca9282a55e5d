// expect: clean
// Each lane waits for the one above it; then all lanes take one lock in turn.
// prints: 32 1 64
#include <cstdio>

__global__ void relay(volatile int *out) {
    __shared__ volatile int turn;
    int t = threadIdx.x;
    if (t == 0) turn = 31;
    __syncthreads();
    while (turn != t) {
    }
    out[t] = t == 31 ? 1 : out[t + 1] + 1;
    __threadfence_block();
    turn = t - 1;
}

__global__ void count_under_lock(int *lock, int *count) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *count += 1;
    __threadfence();
    atomicExch(lock, 0);
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    relay<<<1, 32>>>(d_out);
    count_under_lock<<<2, 32>>>(d_out + 32, d_out + 33);
    int out[64];
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", out[0], out[31], out[33]);
    cudaFree(d_out);
    return 0;
}
