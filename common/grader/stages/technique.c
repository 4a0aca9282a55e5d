// The `technique` stage: did kernels do the work, and did many threads share it? It reads what the
// simulator saw during the `output` stage's largest run.
#include <inttypes.h>

#include "grader/grading.h"

// No thread may read more than one part in this many of the input.
enum { FEWEST_SHARES = 512 };

void stage_technique(struct grading *grading, int function) {
    const struct function *graded = &grading->exercise->functions[function];
    const struct sim_work *work = &grading->work[function];
    struct verdict *verdict = &grading->result.functions[function].stages[STAGE_TECHNIQUE];
    struct problem problem = {.function = graded, .shape = graded->task->large_size};
    uint64_t input_bytes = problem_input_bytes(&problem);

    if (work->global_bytes_read < input_bytes) {
        verdict_set(verdict, STATUS_FAIL, "the host does the work");
        text_add(&verdict->explanation,
                 "%s is right, but its kernels read only %" PRIu64 " of the input's %" PRIu64
                 " bytes.\nThe exercise is to do the work on the device.\n",
                 graded->name, work->global_bytes_read, input_bytes);
    } else if (work->busiest_thread_bytes > work->global_bytes_read / FEWEST_SHARES) {
        verdict_set(verdict, STATUS_FAIL, "too few threads do the work");
        text_add(&verdict->explanation,
                 "%s is right, but one thread does %.3g%% of all the reading; the limit is "
                 "%.2g%%.\nA GPU is fast only when thousands of threads share the work.\n",
                 graded->name,
                 100.0 * (double)work->busiest_thread_bytes / (double)work->global_bytes_read,
                 100.0 / FEWEST_SHARES);
    } else {
        verdict->status = STATUS_PASS;
    }
}
