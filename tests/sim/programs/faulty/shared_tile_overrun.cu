// expect: out-of-bounds
// The block has more rows than its shared tile, and a second tile lies beyond.
// says: writes tile[4][0], but tile has only 4 x 8 elements

__global__ void stage(int *out) {
    __shared__ int tile[4][8];
    __shared__ int spare[8][8];
    spare[threadIdx.y][threadIdx.x] = 1;
    tile[threadIdx.y][threadIdx.x] = 2; /* FAULT */
    __syncthreads();
    out[threadIdx.y * 8 + threadIdx.x] = tile[0][threadIdx.x] + spare[0][0];
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    stage<<<1, dim3(8, 8)>>>(d_out);
    cudaFree(d_out);
    return 0;
}
