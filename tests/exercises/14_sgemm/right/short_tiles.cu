// One kernel for all four steps, with tiles of 64 x 128, which suit smaller matrices too.

const int HEIGHT = 64, WIDTH = 128, DEPTH = 16, THREADS = HEIGHT * WIDTH / 64;
const int A_LOADS = HEIGHT * DEPTH / 4 / THREADS, B_LOADS = WIDTH * DEPTH / 4 / THREADS;
const int A_STEP = HEIGHT / A_LOADS, B_STEP = DEPTH / B_LOADS; // rows between a thread's loads

template <bool ALIGNED>
__device__ float4 load_four(const float *at, bool row_exists, int cols_left) {
    float4 four = {};
    if (!row_exists || cols_left <= 0) return four;
    if (ALIGNED) return *(const float4 *)at;
    four.x = at[0];
    if (cols_left > 1) four.y = at[1];
    if (cols_left > 2) four.z = at[2];
    if (cols_left > 3) four.w = at[3];
    return four;
}

template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS, 3)
    kernel(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    __shared__ __align__(16) float a_tiles[2][DEPTH][HEIGHT + 4];
    __shared__ __align__(16) float b_tiles[2][DEPTH][WIDTH];
    int t = threadIdx.x, top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
    int a_row = t / (DEPTH / 4), a_col = t % (DEPTH / 4) * 4, b_row = t / 32, b_col = t % 32 * 4;
    int y = t / 64 * 32 + t % 32 / 8 * 4, x = t / 32 % 2 * 64 + t % 8 * 4;
    a += (top + a_row) * inner + a_col;
    b += b_row * cols + left + b_col;

    float sums[8][8] = {};
    float4 from_a[A_LOADS], from_b[B_LOADS];
    auto fetch = [&](int remaining) {
        for (int i = 0; i < A_LOADS; i++)
            from_a[i] = load_four<ALIGNED>(a + i * A_STEP * inner, top + a_row + i * A_STEP < rows,
                                           remaining - a_col);
        for (int i = 0; i < B_LOADS; i++)
            from_b[i] = load_four<ALIGNED>(b + i * B_STEP * cols, b_row + i * B_STEP < remaining,
                                           cols - left - b_col);
        a += DEPTH;
        b += DEPTH * cols;
    };
    fetch(inner);
    for (int remaining = inner, now = 0; remaining > 0; remaining -= DEPTH, now ^= 1) {
        for (int i = 0; i < A_LOADS; i++) {
            a_tiles[now][a_col][a_row + i * A_STEP] = from_a[i].x;
            a_tiles[now][a_col + 1][a_row + i * A_STEP] = from_a[i].y;
            a_tiles[now][a_col + 2][a_row + i * A_STEP] = from_a[i].z;
            a_tiles[now][a_col + 3][a_row + i * A_STEP] = from_a[i].w;
        }
        for (int i = 0; i < B_LOADS; i++)
            *(float4 *)&b_tiles[now][b_row + i * B_STEP][b_col] = from_b[i];
        fetch(remaining - DEPTH);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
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
    dim3 grid((cols + WIDTH - 1) / WIDTH, (rows + HEIGHT - 1) / HEIGHT);
    auto chosen = (inner | cols) % 4 == 0 ? kernel<true> : kernel<false>;
    chosen<<<grid, THREADS>>>(a, b, c, rows, inner, cols);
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
