// A main for profiling an exercise, which the linker's --wrap=main puts in place of the file's own.
// Its arguments are calls, as grader/calls.h writes them: "vector_mult @1024 @1024 @1024 256".
#include <ctype.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "grader/suite.h"

// As in grader/runner/main.c, pointers and ints all travel as words.
typedef uintptr_t word;
typedef void any_function(word, word, word, word, word, word, word);
enum { MOST_WORDS = MOST_BUFFERS + MOST_DIMENSIONS };

// Sampling fills the simulator's memory with noise by itself. A card gets the same kind of data,
// since the time of a histogram, for one, depends on it.
static cudaError_t fill_with_noise(char *device, size_t bytes) {
    static unsigned char noise[1 << 20];
    if (getenv("CUDA_SIM_SAMPLE")) return cudaSuccess;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (unsigned char)random();
    size_t filled = bytes < sizeof noise ? bytes : sizeof noise;
    cudaError_t status = cudaMemcpy(device, noise, filled, cudaMemcpyHostToDevice);
    for (; filled < bytes && !status; filled *= 2) {
        size_t more = bytes - filled < filled ? bytes - filled : filled;
        status = cudaMemcpy(device + filled, device, more, cudaMemcpyDeviceToDevice);
    }
    return status;
}

static cudaError_t call(any_function *function, char **arguments, int count) {
    word words[MOST_WORDS] = {0};
    void *buffers[MOST_WORDS] = {0};
    cudaError_t status = cudaSuccess;
    for (int i = 0; i < count && !status; i++) {
        bool is_buffer = arguments[i][0] == '@';
        size_t number = strtoull(arguments[i] + is_buffer, NULL, 10);
        if (is_buffer) status = cudaMalloc(&buffers[i], number);
        if (is_buffer && !status) status = fill_with_noise(buffers[i], number);
        words[i] = is_buffer ? (word)buffers[i] : number;
    }
    if (!status) status = cudaDeviceSynchronize();
    if (!status) function(words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
    if (!status) status = cudaGetLastError();
    if (!status) status = cudaDeviceSynchronize();
    for (int i = 0; i < count; i++)
        cudaFree(buffers[i]);
    return status;
}

int __wrap_main(int argc, char **argv);

int __wrap_main(int argc, char **argv) {
    for (int at = 1, count; at < argc; at += 1 + count) {
        char **arguments = argv + at + 1;
        for (count = 0; count < MOST_WORDS && at + 1 + count < argc; count++)
            if (isalpha((unsigned char)*arguments[count])) break;
        any_function *function = (any_function *)dlsym(RTLD_DEFAULT, argv[at]);
        if (!function) {
            fprintf(stderr, "%s is not defined as the contract asks, and is left out\n", argv[at]);
            continue;
        }
        cudaError_t status = call(function, arguments, count);
        if (!status) continue;
        fprintf(stderr, "%s: CUDA reported %s: %s\n", argv[at], cudaGetErrorName(status),
                cudaGetErrorString(status));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
