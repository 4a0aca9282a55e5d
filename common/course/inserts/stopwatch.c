#include "course/inserts/stopwatch.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

typedef void registrar(void **binary, const void *stub, char *device_function, const char *symbol,
                       int thread_limit, uint3 *thread, uint3 *block, dim3 *block_size,
                       dim3 *grid_size, int *warp_size);
typedef cudaError_t launcher(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream);
typedef cudaError_t handle_getter(const void **handle, const void *stub);

registrar __real___cudaRegisterFunction, __wrap___cudaRegisterFunction;
launcher __real_cudaLaunchKernel, __wrap_cudaLaunchKernel;
launcher __real_cudaLaunchCooperativeKernel, __wrap_cudaLaunchCooperativeKernel;

// CUDA 13 asks for a handle once, and launches that. Older runtimes may lack these two.
__attribute__((weak)) handle_getter __real___cudaGetKernel;
__attribute__((weak)) launcher __real___cudaLaunchKernel;
handle_getter __wrap___cudaGetKernel;
launcher __wrap___cudaLaunchKernel;

// The entry points have no argument to pass this list in.
static struct kernel {
    const void *stub, *handle;
    const char *symbol;
    struct kernel *next;
} * kernels;

static struct kernel *find_kernel(const void *stub_or_handle) {
    struct kernel *kernel = kernels;
    while (kernel && kernel->stub != stub_or_handle && kernel->handle != stub_or_handle)
        kernel = kernel->next;
    return kernel;
}

void __wrap___cudaRegisterFunction(void **binary, const void *stub, char *device_function,
                                   const char *symbol, int thread_limit, uint3 *thread,
                                   uint3 *block, dim3 *block_size, dim3 *grid_size,
                                   int *warp_size) {
    struct kernel *kernel = malloc(sizeof *kernel);
    if (kernel) {
        *kernel = (struct kernel){stub, stub, symbol, kernels};
        kernels = kernel;
    }
    __real___cudaRegisterFunction(binary, stub, device_function, symbol, thread_limit, thread,
                                  block, block_size, grid_size, warp_size);
}

cudaError_t __wrap___cudaGetKernel(const void **handle, const void *stub) {
    cudaError_t status = __real___cudaGetKernel(handle, stub);
    struct kernel *kernel = find_kernel(stub);
    if (kernel && !status) kernel->handle = *handle;
    return status;
}

static void write_time(const struct kernel *kernel, dim3 grid, float milliseconds) {
    const char *path = getenv(STOPWATCH_SETTING);
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (!file) return;
    fprintf(file, "%s %.0f %g\n", kernel->symbol, (double)grid.x * grid.y * grid.z, milliseconds);
    fclose(file);
}

// Waits for the kernel, so that no other runs beside it.
static cudaError_t time_launch(launcher *launch, const void *stub_or_handle, dim3 grid, dim3 block,
                               void **arguments, size_t shared_bytes, cudaStream_t stream) {
    const struct kernel *kernel = find_kernel(stub_or_handle);
    if (!kernel) return launch(stub_or_handle, grid, block, arguments, shared_bytes, stream);

    // CUDA loads a kernel when it is first needed. That must happen before the clock starts.
    struct cudaFuncAttributes unused;
    cudaFuncGetAttributes(&unused, kernel->stub);
    cudaEvent_t start = NULL, stop = NULL;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);

    cudaEventRecord(start, stream);
    cudaError_t status = launch(stub_or_handle, grid, block, arguments, shared_bytes, stream);
    float milliseconds = 0;
    if (!status && !cudaEventRecord(stop, stream) && !cudaEventSynchronize(stop) &&
        !cudaEventElapsedTime(&milliseconds, start, stop))
        write_time(kernel, grid, milliseconds);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return status;
}

cudaError_t __wrap_cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
    return time_launch(__real_cudaLaunchKernel, kernel, grid, block, arguments, shared_bytes,
                       stream);
}

cudaError_t __wrap_cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block,
                                               void **arguments, size_t shared_bytes,
                                               cudaStream_t stream) {
    return time_launch(__real_cudaLaunchCooperativeKernel, kernel, grid, block, arguments,
                       shared_bytes, stream);
}

cudaError_t __wrap___cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                      size_t shared_bytes, cudaStream_t stream) {
    return time_launch(__real___cudaLaunchKernel, kernel, grid, block, arguments, shared_bytes,
                       stream);
}
