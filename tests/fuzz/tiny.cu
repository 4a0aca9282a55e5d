// The smaller a seed, the more of its variations the fuzzer tries in a second.
__global__ void tiny(int n) {
    __shared__ volatile int cells[2];
    while (n--)
        if (n & 1) cells[1] = n;
}
