// expect: uninitialized
// First a value that is half written. Then so many harmless loads of unwritten values that the
// simulator cannot tell them all apart; the harmful one after them must still be found.
// says: uses d_sum[0], but only 4 of its 8 bytes were written
// says: a thread uses a value that was never written

__global__ void add_one(double *sum) {
    *sum += 1;
}

// Each array has a name of its own, so each load is of a new kind.
#define DROP(name)                                                                                 \
    __shared__ int name[1];                                                                        \
    dropped = name[0];
#define DROP_4(name) DROP(name##a) DROP(name##b) DROP(name##c) DROP(name##d)
#define DROP_16(name) DROP_4(name##a) DROP_4(name##b) DROP_4(name##c) DROP_4(name##d)
#define DROP_64(name) DROP_16(name##a) DROP_16(name##b) DROP_16(name##c) DROP_16(name##d)

__global__ void drop_many() {
    [[maybe_unused]] volatile int dropped;
    DROP_64(w) DROP_64(x) DROP_64(y) DROP_64(z)
}

__global__ void twice(int *data) {
    data[0] = 2 * data[1]; /* FAULT */
}

int main() {
    double *d_sum;
    int *d_data;
    cudaMalloc(&d_sum, sizeof(double));
    cudaMalloc(&d_data, 2 * sizeof(int));
    cudaMemset(d_sum, 0, sizeof(float));
    add_one<<<1, 1>>>(d_sum);
    drop_many<<<1, 1>>>();
    twice<<<1, 1>>>(d_data);
    cudaFree(d_sum);
    cudaFree(d_data);
    return 0;
}
