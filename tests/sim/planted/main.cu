// Runs one of the random kernels, which the test has written to kernels.inc, and prints each
// thread's result and then the total.
#include <cstdio>
#include <cstdlib>
#include <vector>

struct launch {
    void (*kernel)(const unsigned *in, unsigned *spares, const unsigned *fresh, unsigned *total,
                   unsigned *out);
    unsigned blocks, threads, steps;
};

#include "kernels.inc"

static unsigned *upload(const std::vector<unsigned> &values) {
    unsigned *copy;
    cudaMalloc(&copy, values.size() * sizeof(unsigned));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(unsigned), cudaMemcpyHostToDevice);
    return copy;
}

int main(int, char **argv) {
    launch chosen = launches[atoi(argv[1])];
    unsigned n = chosen.blocks * chosen.threads, *fresh;
    std::vector<unsigned> values(n + 1);
    unsigned *out = upload(values), *spares = upload(std::vector<unsigned>(n * chosen.steps));
    for (unsigned i = 0; i < n; i++)
        values[i] = (i + 1) * 2654435761U;
    unsigned *in = upload({values.begin(), values.begin() + n});
    cudaMalloc(&fresh, n * sizeof(unsigned));

    chosen.kernel<<<chosen.blocks, chosen.threads>>>(in, spares, fresh, out + n, out);
    cudaMemcpy(values.data(), out, (n + 1) * sizeof(unsigned), cudaMemcpyDeviceToHost);
    for (unsigned value : values)
        printf("%u\n", value);
    for (unsigned *buffer : {in, spares, fresh, out})
        cudaFree(buffer);
}
