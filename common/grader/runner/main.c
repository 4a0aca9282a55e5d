// The child program that holds a student's code. The linker's --wrap=main starts it here in place
// of the student's own main, and it then does what the grader asks, one request at a time.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grader/runner/buffers.h"

struct runner {
    char *window;
    struct case_layout layout;
    struct runner_buffer buffers[MOST_BUFFERS];
    void (*function)(void);
};

void runner_send(const struct reply *reply) {
    fflush(stdout);
    if (send(RUNNER_CHANNEL, reply, sizeof *reply, MSG_NOSIGNAL) < 0) _exit(EXIT_FAILURE);
}

static void free_buffers(struct runner *runner) {
    for (int i = 0; i < MOST_BUFFERS; i++)
        runner_buffer_free(&runner->buffers[i]);
}

static cudaError_t prepare(struct runner *runner, const struct case_layout *layout) {
    free_buffers(runner);
    runner->layout = *layout;
    runner->function = (void (*)(void))dlsym(RTLD_DEFAULT, layout->function);
    if (!runner->function) return cudaErrorSymbolNotFound;
    backend_begin_case(layout);
    cudaError_t status = cudaSuccess;
    for (int i = 0; i < layout->buffer_count && !status; i++)
        status =
            runner_buffer_create(&runner->buffers[i], &layout->buffers[i], layout->host_pointers);
    return status;
}

static cudaError_t arm(struct runner *runner, const struct request *request) {
    cudaError_t status = cudaSuccess;
    for (int i = 0; i < runner->layout.buffer_count && !status; i++)
        status = runner_buffer_arm(&runner->buffers[i], request->poison);
    return status ? status : cudaDeviceSynchronize();
}

// Every contract takes pointers and then ints, seven at most. Each of those travels in a word of
// its own on the 64-bit machines that CUDA runs on, and a function ignores words that it does not
// take, so one signature serves them all.
static void invoke(const struct runner *runner) {
    typedef uintptr_t word;
    word words[MOST_BUFFERS + MOST_DIMENSIONS] = {0};
    int count = 0;
    for (int i = 0; i < runner->layout.buffer_count; i++)
        words[count++] = (word)runner->buffers[i].data;
    for (int i = 0; i < runner->layout.dimension_count; i++)
        words[count++] = (word)runner->layout.shape.size[i];
    ((void (*)(word, word, word, word, word, word, word))runner->function)(
        words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
}

static cudaError_t call(const struct runner *runner, bool timed, struct reply *reply) {
    if (!runner->function) return cudaErrorSymbolNotFound;
    cudaError_t status = backend_before_call(timed);
    if (status) return status;
    invoke(runner);
    cudaError_t unchecked = cudaGetLastError();
    status = backend_after_call(timed, reply);
    return unchecked ? unchecked : status;
}

static cudaError_t read_buffer(const struct runner *runner, int wanted, struct reply *reply) {
    for (int i = 0; i < runner->layout.buffer_count; i++) {
        const struct buffer_layout *layout = &runner->buffers[i].layout;
        long long index = 0;
        if (!runner_buffer_overrun(&runner->buffers[i], &index)) continue;
        reply->kind = REPLY_FAULT;
        snprintf(reply->text, sizeof reply->text, "it wrote %s[%lld], but %s has %zu elements",
                 layout->name, index, layout->name, layout->bytes / layout->element_bytes);
    }
    return runner_buffer_read(&runner->buffers[wanted], runner->window);
}

static cudaError_t serve(struct runner *runner, const struct request *request,
                         struct reply *reply) {
    switch (request->kind) {
    case REQUEST_PREPARE: return prepare(runner, &request->layout);
    case REQUEST_WRITE:
        return runner_buffer_write(&runner->buffers[request->buffer], request->offset,
                                   runner->window, request->bytes);
    case REQUEST_ARM: return arm(runner, request);
    case REQUEST_CALL: return call(runner, request->timed, reply);
    case REQUEST_READ: return read_buffer(runner, request->buffer, reply);
    case REQUEST_COSTS: backend_take_costs((struct sim_costs *)runner->window); break;
    case REQUEST_FINISH:
        free_buffers(runner);
        backend_finish();
        break;
    }
    return cudaSuccess;
}

int __wrap_main(void);

int __wrap_main(void) {
    // What was printed just before a crash is the part that a student needs most.
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct stat window;
    if (fstat(RUNNER_WINDOW, &window) != 0) return EXIT_FAILURE;
    struct runner runner = {
        .window = mmap(NULL, window.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, RUNNER_WINDOW, 0)};
    if (runner.window == MAP_FAILED) return EXIT_FAILURE;

    // Starts CUDA now, while the grader is making the inputs. A failure shows again later.
    cudaFree(NULL);

    struct request request;
    while (recv(RUNNER_CHANNEL, &request, sizeof request, 0) == sizeof request) {
        struct reply reply = {.kind = REPLY_DONE};
        cudaError_t status = serve(&runner, &request, &reply);
        if (status) {
            // Setting a case up fails only for want of memory or of a working card.
            reply.kind = request.kind == REQUEST_PREPARE ? REPLY_MACHINE_FAULT : REPLY_FAULT;
            snprintf(reply.text, sizeof reply.text, "CUDA reported %s: %s",
                     cudaGetErrorName(status), cudaGetErrorString(status));
        }
        runner_send(&reply);
    }
    _exit(EXIT_SUCCESS);
}
