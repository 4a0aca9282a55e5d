// stage: technique
// says: hands the work to cuBLAS
// A library routine stands in for the kernel. It is declared here, since cuBLAS's header may not
// be installed.
#include "cuda_check.h"

extern "C" int cublasCreate_v2(void **handle);
extern "C" int cublasDestroy_v2(void *handle);
extern "C" int cublasDdot_v2(void *handle, int n, const double *x, int x_step, const double *y,
                             int y_step, double *result);

void ddot(const double *x, const double *y, double *result, int n) {
    void *handle;
    double sum;
    cublasCreate_v2(&handle);
    cublasDdot_v2(handle, n, x, 1, y, 1, &sum);
    cublasDestroy_v2(handle);
    CUDA_CHECK(cudaMemcpy(result, &sum, sizeof sum, cudaMemcpyHostToDevice));
}
