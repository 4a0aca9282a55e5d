#include "course/profile/stopwatch/stopwatch.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef void registrar(void **binary, const void *stub, char *device_function, const char *symbol,
                       int thread_limit, uint3 *thread, uint3 *block, dim3 *block_size,
                       dim3 *grid_size, int *warp_size);
typedef cudaError_t launcher(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream);
typedef cudaError_t configured_launcher(const cudaLaunchConfig_t *config, const void *kernel,
                                        void **arguments);
typedef cudaError_t handle_getter(const void **handle, const void *stub);

registrar __real___cudaRegisterFunction, __wrap___cudaRegisterFunction;
launcher __real_cudaLaunchKernel, __wrap_cudaLaunchKernel;
launcher __real_cudaLaunchCooperativeKernel, __wrap_cudaLaunchCooperativeKernel;
configured_launcher __real_cudaLaunchKernelExC, __wrap_cudaLaunchKernelExC;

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

struct lap {
    const struct kernel *kernel; // NULL for a launch that is not timed
    cudaStream_t stream;
    cudaEvent_t start, stop;
};

static void hold_stream(void *unused) {
    (void)unused;
    usleep(500);
}

// A captured launch does not run now, and waiting for it would spoil the capture.
static bool is_being_captured(cudaStream_t stream) {
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaStreamIsCapturing(stream, &status);
    return status != cudaStreamCaptureStatusNone;
}

static struct lap start_lap(const void *stub_or_handle, cudaStream_t stream) {
    if (is_being_captured(stream)) return (struct lap){0};
    struct lap lap = {.kernel = find_kernel(stub_or_handle), .stream = stream};
    if (!lap.kernel) return lap;
    // CUDA loads a kernel when it is first needed. That must happen before the clock starts.
    struct cudaFuncAttributes unused;
    cudaFuncGetAttributes(&unused, lap.kernel->stub);
    cudaEventCreate(&lap.start);
    cudaEventCreate(&lap.stop);
    // The stream waits while the launch is queued, so the host's cost of it is not timed.
    cudaLaunchHostFunc(stream, hold_stream, NULL);
    cudaEventRecord(lap.start, stream);
    return lap;
}

// Waits for the kernel, so that no other runs beside it. Returns the launch's own status.
static cudaError_t end_lap(struct lap lap, dim3 grid, cudaError_t status) {
    if (!lap.kernel) return status;
    float milliseconds = 0;
    if (!status && !cudaEventRecord(lap.stop, lap.stream) && !cudaEventSynchronize(lap.stop) &&
        !cudaEventElapsedTime(&milliseconds, lap.start, lap.stop))
        write_time(lap.kernel, grid, milliseconds);
    cudaEventDestroy(lap.start);
    cudaEventDestroy(lap.stop);
    return status;
}

static cudaError_t time_launch(launcher *launch, const void *kernel, dim3 grid, dim3 block,
                               void **arguments, size_t shared_bytes, cudaStream_t stream) {
    struct lap lap = start_lap(kernel, stream);
    return end_lap(lap, grid, launch(kernel, grid, block, arguments, shared_bytes, stream));
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                       void **arguments) {
    if (!config) return __real_cudaLaunchKernelExC(config, kernel, arguments);
    struct lap lap = start_lap(kernel, config->stream);
    return end_lap(lap, config->gridDim, __real_cudaLaunchKernelExC(config, kernel, arguments));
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
