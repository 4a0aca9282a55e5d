#include "grader/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/escape.h"
#include "grader/call_layout.h"
#include "grader/gpu_lock.h"

enum { MOST_PRINTED_BYTES = 1500, MOST_FINDINGS_SHOWN = 5 };

// Only the pages that are used cost memory.
static const size_t WINDOW_BYTES = MOST_BUFFER_BYTES;

// Seconds of the child's own, so that a busy machine fails nobody: see base/process.h. Waiting for
// a GPU counts.
#ifdef SANITIZED_BUILD
static const double CALL_SECONDS = 30;
#else
static const double CALL_SECONDS = 8;
#endif
static const double SET_UP_SECONDS = 60;

static bool give_up(struct child *child, enum child_state state, const char *why) {
    if (child->state == CHILD_WELL) {
        child->state = state;
        text_add_quoted(&child->trouble, why, "");
    }
    return false;
}

// Sealed, since a window that shrank under us would crash the grader.
static int open_window(struct child *child) {
    int file = memfd_create("window", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0 || ftruncate(file, (off_t)WINDOW_BYTES) != 0) return file;
    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL);
    void *window = mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (window != MAP_FAILED) child->window = window;
    return file;
}

bool child_start(struct child *child, const struct sandbox *sandbox, const char *program,
                 const char *pci_address) {
    *child = (struct child){.on_gpu = pci_address != NULL,
                            .gpu_lock = pci_address ? gpu_lock_open(pci_address) : 0};
    int ends[2], window = open_window(child);
    if (child->window && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        struct command command = {0};
        command_add(&command, "%s", program);
        sandbox_start(sandbox, pci_address ? JOB_RUN_ON_GPU : JOB_RUN, &child->process, &command,
                      (struct process_options){.output_limit = MOST_PRINTED_BYTES,
                                               .shared_files = {ends[1], window}});
        command_free(&command);
        close(ends[1]);
        child->channel = ends[0];
    } else {
        give_up(child, CHILD_UNCHECKABLE, strerror(errno));
    }
    if (window >= 0) close(window);
    return child->state == CHILD_WELL;
}

static bool never_started(const struct process *process) {
    const char *output = text_string(&process->output);
    if (process->wrapped && process->exit_status == 1) return starts_with(output, "bwrap: ");
    return process->exit_status == PROCESS_CANNOT_START &&
           (starts_with(output, "cannot start ") || strstr(output, "while loading shared"));
}

static bool explain_end(struct child *child) {
    process_finish(&child->process, 2);
    const struct process *process = &child->process;
    char why[256];
    if (process->starved) return give_up(child, CHILD_UNCHECKABLE, PROCESS_STARVED);
    if (never_started(process))
        return give_up(child, CHILD_UNCHECKABLE, text_string(&process->output));
    if (process_was_stopped(process))
        return give_up(child, CHILD_UNCHECKABLE,
                       "the program was stopped from outside; the machine may be short of memory");
    if (process->excess[0])
        snprintf(why, sizeof why, "the program %s", process->excess);
    else if (process->exit_status >= 0)
        snprintf(why, sizeof why, "the program called exit(%d) before the function had returned",
                 process->exit_status);
    else
        snprintf(why, sizeof why, "the program crashed: %s%s", strsignal(process->signal),
                 process->signal == SIGSEGV
                     ? ". Does host code use a device pointer, or run past the end of an array?"
                     : "");
    return give_up(child, CHILD_AT_FAULT, why);
}

static void take_finding(struct child *child, const struct reply *reply) {
    if (reply->finding == SIM_NAN) {
        text_free(&child->warning);
        text_add_quoted(&child->warning, reply->text, "");
        return;
    }
    if (reply->finding >= 0 && reply->finding < SIM_KIND_COUNT)
        child->finding_kinds |= 1u << reply->finding;
    if (reply->finding == SIM_UNSUPPORTED) {
        child->called_stub = reply->text[0] == '\0';
        give_up(child, CHILD_UNCHECKABLE, reply->text);
        return;
    }
    if (++child->finding_count <= MOST_FINDINGS_SHOWN)
        text_add_quoted(&child->findings, reply->text, "");
    else if (child->finding_count == MOST_FINDINGS_SHOWN + 1)
        text_add(&child->findings, "(There are more findings. Start with the first.)\n");
    if (reply->finding == SIM_HANG)
        give_up(child, CHILD_AT_FAULT, "a kernel never finished");
    else if (reply->ends_program)
        give_up(child, CHILD_AT_FAULT, "the program could not go on after the fault shown here");
}

static bool explain_delay(struct child *child, double seconds) {
    process_finish(&child->process, 0);
    if (child->process.starved) return give_up(child, CHILD_UNCHECKABLE, PROCESS_STARVED);
    child->was_too_slow = true;
    return give_up(child, CHILD_AT_FAULT,
                   phrase_of("the call had not finished after %.0f seconds: is there a loop or a "
                             "wait that never ends, or far more work than the size needs?",
                             seconds)
                       .text);
}

static bool await_reply(struct child *child, double seconds, struct reply *reply) {
    while (child->state == CHILD_WELL) {
        if (process_watch(&child->process, child->channel, 0.05)) {
            if (recv(child->channel, reply, sizeof *reply, 0) != sizeof *reply)
                return explain_end(child);
            reply->text[sizeof reply->text - 1] = '\0';
            if (reply->kind == REPLY_DONE) return true;
            if (reply->kind == REPLY_FINDING)
                take_finding(child, reply);
            else
                give_up(child,
                        reply->kind == REPLY_MACHINE_FAULT ? CHILD_UNCHECKABLE : CHILD_AT_FAULT,
                        reply->text);
        }
        if (child->process.excess[0]) return explain_end(child);
        if (child->state == CHILD_WELL && process_is_out_of_time(&child->process))
            return explain_delay(child, seconds);
    }
    return false;
}

static bool ask(struct child *child, const struct request *request, struct reply *reply) {
    if (child->state != CHILD_WELL) return false;
    while (!gpu_lock_take(child->gpu_lock) && child->patient) {
    }
    // Looking at the child takes time, so it comes before the clock starts.
    process_check_limits(&child->process);
    double seconds = request->kind == REQUEST_CALL ? CALL_SECONDS : SET_UP_SECONDS;
    process_start_timer(&child->process, seconds);
    double start = seconds_now();
    bool done = send(child->channel, request, sizeof *request, MSG_NOSIGNAL) < 0
                    ? explain_end(child)
                    : await_reply(child, seconds, reply);
    child->reply_seconds = seconds_now() - start;
    gpu_lock_release(child->gpu_lock);
    return done;
}

static bool tell(struct child *child, const struct request *request) {
    struct reply reply;
    return ask(child, request, &reply);
}

static bool prepare(struct child *child, const struct problem *problem, bool sampled) {
    const struct task *task = problem->function->task;
    struct request request = {.kind = REQUEST_PREPARE};
    struct case_layout *layout = &request.layout;
    layout->buffer_count = task_buffer_count(task);
    layout->mode = sampled && !mode_is_sampled(child->mode) ? MODE_SAMPLED : child->mode;
    layout->other_noise = child->other_noise;
    snprintf(layout->function, sizeof layout->function, "%s", problem->function->name);

    struct text sizes = {0};
    shape_describe(&sizes, task, problem->shape);
    snprintf(layout->circumstances, sizeof layout->circumstances, "with %s", text_string(&sizes));
    text_free(&sizes);

    for (int i = 0; i < layout->buffer_count; i++) {
        struct buffer_layout *buffer = &layout->buffers[i];
        snprintf(buffer->name, sizeof buffer->name, "%s", task->buffers[i].name);
        buffer->role = task->buffers[i].role;
        buffer->memory = call_layout_memory(problem->function, i);
        // Only timed calls, which need a GPU, follow each other with the same inputs.
        buffer->keeps_original = child->on_gpu && buffer_is_input(&task->buffers[i]) &&
                                 !buffer_is_const(&task->buffers[i]);
        buffer->holds_indices = task_keeps_indices_in(task, i);
        buffer->bytes = problem_bytes(problem, i);
        buffer->element_bytes = element_bytes(task->buffers[i].type);
        if (buffer->bytes > WINDOW_BYTES)
            return give_up(child, CHILD_UNCHECKABLE, "the grader takes buffers of up to 1 GiB");
    }
    return tell(child, &request);
}

bool child_prepare(struct child *child, const struct problem *problem) {
    return prepare(child, problem, false);
}

static bool send_part(struct child *child, const struct problem *problem, int buffer, size_t offset,
                      size_t bytes) {
    if (child->state != CHILD_WELL) return false;
    memcpy(child->window, (const char *)problem->data[buffer] + offset, bytes);
    return tell(child,
                &(struct request){
                    .kind = REQUEST_WRITE, .buffer = buffer, .offset = offset, .bytes = bytes});
}

bool child_send_inputs(struct child *child, const struct problem *problem) {
    // In pieces, which keeps the part of the window that is in use small.
    const size_t piece = 4 << 20;
    const struct task *task = problem->function->task;
    for (int i = 0; i < task_buffer_count(task); i++) {
        bool is_sent = buffer_is_input(&task->buffers[i]) && problem->data[i];
        size_t bytes = is_sent ? problem_bytes(problem, i) : 0;
        for (size_t sent = 0; sent < bytes; sent += piece)
            send_part(child, problem, i, sent, bytes - sent < piece ? bytes - sent : piece);
    }
    return child->state == CHILD_WELL;
}

bool child_send_element(struct child *child, const struct problem *problem, int buffer,
                        size_t index) {
    size_t bytes = element_bytes(problem->function->task->buffers[buffer].type);
    return send_part(child, problem, buffer, index * bytes, bytes);
}

bool child_call(struct child *child, const struct problem *problem, unsigned char poison,
                bool timed, struct call *call) {
    if (!tell(child, &(struct request){.kind = REQUEST_ARM, .poison = poison})) return false;
    text_free(&child->process.output);
    child->process.output_was_cut = false;
    text_free(&child->warning);

    struct reply reply = {0};
    struct request request = {
        .kind = REQUEST_CALL, .call = call_layout_of(problem), .timed = timed};
    if (!ask(child, &request, &reply)) return false;
    *call = (struct call){reply.milliseconds, 1000 * child->reply_seconds, reply.work};
    return true;
}

const void *child_read(struct child *child, int buffer) {
    bool read = tell(child, &(struct request){.kind = REQUEST_READ, .buffer = buffer});
    return read ? child->window : NULL;
}

bool child_sample(struct child *child, const struct problem *problem, struct sim_costs *costs) {
    struct request call = {.kind = REQUEST_CALL, .call = call_layout_of(problem)};
    if (!prepare(child, problem, true) || !child_send_inputs(child, problem)) return false;
    if (problem->function->warms_up && child->mode != MODE_ENDS) tell(child, &call);
    if (!tell(child, &call) || !tell(child, &(struct request){.kind = REQUEST_COSTS})) return false;
    // The student's code could have written anything there.
    memcpy(costs, child->window, sizeof *costs);
    if (costs->line_count > COUNT_OF(costs->lines)) costs->line_count = 0;
    for (size_t i = 0; i < costs->line_count; i++) {
        costs->lines[i].file[sizeof costs->lines[i].file - 1] = '\0';
        costs->lines[i].source[sizeof costs->lines[i].source - 1] = '\0';
    }
    return true;
}

bool child_finish(struct child *child) {
    return tell(child, &(struct request){.kind = REQUEST_FINISH});
}

void child_add_printed(const struct child *child, struct text *text) {
    if (child->process.output.length == 0) return;
    text_add(text, "Your code printed:\n");
    text_add_quoted(text, text_string(&child->process.output), "  | ");
    if (child->process.output_was_cut) text_add(text, "  | (and more)\n");
}

void child_stop(struct child *child) {
    if (child->channel > 0) close(child->channel);
    if (child->gpu_lock > 0) close(child->gpu_lock);
    process_free(&child->process);
    if (child->window) munmap(child->window, WINDOW_BYTES);
    text_free(&child->trouble);
    text_free(&child->findings);
    text_free(&child->warning);
    *child = (struct child){0};
}
