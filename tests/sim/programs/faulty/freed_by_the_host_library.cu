// expect: bad-pointer
// says: free is given d_data, which must be freed with cudaFree
// says: delete[] is given pinned, which must be freed with cudaFreeHost
#include <cstdlib>

int main() {
    int *d_data, *pinned;
    cudaMalloc(&d_data, 40);
    cudaMallocHost(&pinned, 40);
    free(d_data); /* FAULT */
    delete[] pinned;
    return 0;
}
