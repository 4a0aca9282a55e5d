// expect: clean
// A one-pass scan. The tiles are taken in reverse, so each block waits for one that starts later.
// prints: 1 33 512
#include <cstdio>

enum { EMPTY, AGGREGATE, PREFIX };

// A tile's state and its sum share one word, so no fence is needed.
__global__ void scan_ones(int *out, volatile int *status) {
    __shared__ int before;
    int tile = gridDim.x - 1 - blockIdx.x, value = 1;
    for (int distance = 1; distance < 32; distance *= 2) {
        int lower = __shfl_up_sync(0xffffffff, value, distance);
        if (threadIdx.x >= distance) value += lower;
    }
    if (threadIdx.x == 31) {
        status[tile] = value * 4 + AGGREGATE;
        int sum = 0;
        for (int other = tile - 1; other >= 0; other--) {
            int word;
            do {
                word = status[other];
            } while (word % 4 == EMPTY);
            sum += word / 4;
            if (word % 4 == PREFIX) break;
        }
        status[tile] = (sum + value) * 4 + PREFIX;
        before = sum;
    }
    __syncthreads();
    out[tile * 32 + threadIdx.x] = before + value;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 528 * sizeof(int));
    cudaMemset(d_out, 0, 528 * sizeof(int));
    scan_ones<<<16, 32>>>(d_out, d_out + 512);
    int out[528];
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", out[0], out[32], out[511]);
    cudaFree(d_out);
    return 0;
}
