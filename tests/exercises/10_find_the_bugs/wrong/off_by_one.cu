// The new bounds check lets one thread too many through.
// stage: safety
// says: out-of-bounds
// says: in[1]
// function: absolute

__global__ void kernel(const int *in, int *out, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i <= n) out[i] = abs(in[i]);
}

void absolute(const int *in, int *out, int n) {
    kernel<<<(n + 255) / 256, 256>>>(in, out, n);
}
