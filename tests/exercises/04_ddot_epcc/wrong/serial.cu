// stage: technique
// says: too few threads do the work
// The skeleton's loop, which one thread runs alone.
#include "cuda_check.h"

__global__ void ddot_kernel(const double *x, const double *y, double *result, int n) {
    double sum = 0.0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    *result = sum;
}

void ddot(const double *x, const double *y, double *result, int n) {
    ddot_kernel<<<1, 1>>>(x, y, result, n);
    CUDA_CHECK_LAUNCH();
}
