// Zero is harmless in a sum, but it beats every negative value.
// stage: output
// says: got 0, expected -
// function: chunk_maxima

__global__ void kernel(const int *in, int *partial, int n) {
    __shared__ int largest[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    largest[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int half = 128; half > 0; half /= 2) {
        if (t < half) largest[t] = max(largest[t], largest[t + half]);
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = largest[0];
}

void chunk_maxima(const int *in, int *partial, int n) {
    kernel<<<(n + 255) / 256, 256>>>(in, partial, n);
}
