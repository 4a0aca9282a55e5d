// expect: clean
// A pitched matrix goes up and down by rows; a __managed__ variable collects its sum.
// prints: 28 105
#include <cstdio>

__managed__ int total = 0;

__global__ void double_rows(char *matrix, size_t pitch) {
    int *cell = (int *)(matrix + blockIdx.x * pitch) + threadIdx.x;
    atomicAdd(&total, *cell);
    *cell *= 2;
}

int main() {
    int matrix[3][5];
    for (int i = 0; i < 15; i++) {
        matrix[i / 5][i % 5] = i;
    }
    char *d_matrix;
    size_t pitch, width = sizeof(matrix[0]);
    cudaMallocPitch(&d_matrix, &pitch, width, 3);
    cudaMemcpy2D(d_matrix, pitch, matrix, width, width, 3, cudaMemcpyHostToDevice);
    double_rows<<<3, 5>>>(d_matrix, pitch);
    cudaMemcpy2D(matrix, width, d_matrix, pitch, width, 3, cudaMemcpyDeviceToHost);
    printf("%d %d\n", matrix[2][4], total);
    cudaFree(d_matrix);
    return 0;
}
