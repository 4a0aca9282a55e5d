// Times every kernel of a program on a GPU, with no profiler and no special rights. Link the
// program with stopwatch.o and these flags, and name a file in CUDA_LADDER_TIMES. Each launch
// outside a graph adds a line to it: "SYMBOL BLOCKS MILLISECONDS".
#ifndef COURSE_PROFILE_STOPWATCH_STOPWATCH_H
#define COURSE_PROFILE_STOPWATCH_STOPWATCH_H

#define STOPWATCH_SETTING "CUDA_LADDER_TIMES"

// Each call to NAME then goes to __wrap_NAME, which can reach the original as __real_NAME.
#define STOPWATCH_LINK_FLAGS                                                                       \
    "-Wl,--wrap=__cudaRegisterFunction,--wrap=cudaLaunchKernel,--wrap=cudaLaunchKernelExC,"        \
    "--wrap=cudaLaunchCooperativeKernel,--wrap=__cudaGetKernel,--wrap=__cudaLaunchKernel"

#endif
