// The first two kernels of workloads.cu, line for line, in OpenCL C.
#define TILE 16
#define BLOCK_SIZE 256

kernel void matmul(global const int *a, global const int *b, global int *out, int n) {
    local int a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int row = get_group_id(1) * TILE + y, col = get_group_id(0) * TILE + x, sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + col] = sum;
}

kernel void reduction(global const int *a, global const int *b, global int *out, int n) {
    local int cache[BLOCK_SIZE];
    int t = get_local_id(0), i = get_group_id(0) * BLOCK_SIZE + t;
    cache[t] = i < n ? a[i] * b[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int active = BLOCK_SIZE / 2; active > 0; active /= 2) {
        if (t < active) cache[t] += cache[t + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = cache[0];
}
