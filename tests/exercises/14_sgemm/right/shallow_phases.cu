// Phases of 8, with one load of each matrix for a thread, in one kernel for all four steps.

template <bool ALIGNED>
__device__ float4 load_four(const float *at, int count) {
    if (ALIGNED) return count > 0 ? *(const float4 *)at : make_float4(0, 0, 0, 0);
    return make_float4(count > 0 ? at[0] : 0, count > 1 ? at[1] : 0, count > 2 ? at[2] : 0,
                       count > 3 ? at[3] : 0);
}

template <bool ALIGNED>
__global__ void __launch_bounds__(256, 2)
    kernel(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    __shared__ __align__(16) float a_tiles[2][8][132];
    __shared__ __align__(16) float b_tiles[2][8][128];
    int t = threadIdx.x, top = blockIdx.y * 128, left = blockIdx.x * 128;
    int y = t / 64 * 32 + t % 4 * 4, x = t / 32 % 2 * 64 + t % 32 / 4 * 4;
    int a_row = t / 2, a_col = t % 2 * 4, b_row = t / 32, b_col = t % 32 * 4;
    a += (top + a_row) * inner + a_col;
    b += b_row * cols + left + b_col;

    float sums[8][8] = {};
    float4 from_a, from_b;
    auto fetch = [&](int remaining) {
        from_a = load_four<ALIGNED>(a, top + a_row < rows ? remaining - a_col : 0);
        from_b = load_four<ALIGNED>(b, b_row < remaining ? cols - left - b_col : 0);
        a += 8;
        b += 8 * cols;
    };
    fetch(inner);
    for (int remaining = inner, now = 0; remaining > 0; remaining -= 8, now ^= 1) {
        a_tiles[now][a_col][a_row] = from_a.x;
        a_tiles[now][a_col + 1][a_row] = from_a.y;
        a_tiles[now][a_col + 2][a_row] = from_a.z;
        a_tiles[now][a_col + 3][a_row] = from_a.w;
        *(float4 *)&b_tiles[now][b_row][b_col] = from_b;
        fetch(remaining - 8);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 8; k++) {
            float4 down[] = {*(float4 *)&a_tiles[now][k][y], *(float4 *)&a_tiles[now][k][y + 16]};
            float4 across[] = {*(float4 *)&b_tiles[now][k][x], *(float4 *)&b_tiles[now][k][x + 32]};
#pragma unroll
            for (int j = 0; j < 8; j++)
#pragma unroll
                for (int i = 0; i < 8; i++)
                    sums[i][j] += ((float *)down)[i] * ((float *)across)[j];
        }
    }

#pragma unroll
    for (int i = 0; i < 8; i++) {
#pragma unroll
        for (int j = 0; j < 8; j++) {
            int row = top + y + i / 4 * 16 + i % 4, col = left + x + j / 4 * 32 + j % 4;
            if (row < rows && col < cols) c[row * cols + col] = sums[i][j];
        }
    }
}

void sgemm_warps(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    dim3 grid((cols + 127) / 128, (rows + 127) / 128);
    if (inner % 4 == 0 && cols % 4 == 0)
        kernel<true><<<grid, 256>>>(a, b, c, rows, inner, cols);
    else
        kernel<false><<<grid, 256>>>(a, b, c, rows, inner, cols);
}

void sgemm_columns(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    sgemm_warps(a, b, c, rows, inner, cols);
}

void sgemm_registers(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    sgemm_warps(a, b, c, rows, inner, cols);
}

void sgemm_vectors(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    sgemm_warps(a, b, c, rows, inner, cols);
}
