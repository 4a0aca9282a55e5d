// One block clears the count, but others may have added to it already.
// stage: safety
// says: race
// function: count_positive

__global__ void kernel(const int *in, int *count, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i == 0) *count = 0;
    __syncthreads();
    if (i < n && in[i] > 0) atomicAdd(count, 1);
}

void count_positive(const int *in, int *count, int n) {
    kernel<<<(n + 255) / 256, 256>>>(in, count, n);
}
