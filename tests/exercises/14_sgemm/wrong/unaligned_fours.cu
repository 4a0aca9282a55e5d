// It loads a float4 wherever four values are left, though a row may start anywhere.
// stage: output
// says: misaligned
// function: sgemm_vectors

__global__ void kernel(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x, k = 0;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (; k + 4 <= inner; k += 4) {
        float4 four = *(const float4 *)&a[row * inner + k];
        const float *column = &b[k * cols + col];
        sum += four.x * column[0] + four.y * column[cols] + four.z * column[2 * cols] +
               four.w * column[3 * cols];
    }
    for (; k < inner; k++)
        sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}

void sgemm_vectors(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    dim3 grid((cols + 15) / 16, (rows + 15) / 16);
    kernel<<<grid, dim3(16, 16)>>>(a, b, c, rows, inner, cols);
}
