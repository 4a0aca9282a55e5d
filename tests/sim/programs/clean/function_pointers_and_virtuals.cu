// expect: clean
// Lanes of one warp call different functions, through a table and through virtual methods.
// prints: 9 19 37 1
#include <cstdio>

__device__ int square(int x) {
    return x * x;
}

__device__ int twice(int x) {
    return 2 * x;
}

__device__ int (*const table[2])(int) = {square, twice};

struct Shape {
    __device__ virtual int corners() const = 0;
};

struct Triangle : Shape {
    __device__ int corners() const override {
        return 3;
    }
};

struct Square : Shape {
    __device__ int corners() const override {
        return 4;
    }
};

__global__ void apply(int *out) {
    int t = threadIdx.x;
    Triangle triangle;
    Square box;
    const Shape *shape = t % 2 ? (Shape *)&box : &triangle;
    int digits[4] = {1, 2, 3, t}, sum = 0;
    for (int digit : digits) {
        sum += digit;
    }
    int *on_heap = new int(table[t % 2](t));
    out[t] = *on_heap + shape->corners() + sum;
    delete on_heap;
    out[32 + t] = __activemask() != 0;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemset(d_out, 0, 64 * sizeof(int));
    apply<<<1, 32>>>(d_out);
    int out[64];
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", out[0], out[3], out[9], out[63]);
    cudaFree(d_out);
    return 0;
}
