#include "course/profile/on_gpu.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "course/profile/stopwatch/stopwatch.h"
#include "grader/gpu_lock.h"
#include "grader/result.h"
#include "views/measured.h"

enum { GPU_SECONDS = 120, EXERCISE_ROUNDS = 5, MOST_COUNTED_LAUNCHES = 200 };

// A file can be read once more from its start, but what came from a pipe or a keyboard is gone.
static const char *input_again(void) {
    struct stat input;
    return fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode) ? "/dev/stdin" : NULL;
}

// Adds the program's arguments to `command`, runs it, and adds what it wrote to `results`.
// Returns what it printed if it failed, and otherwise nothing.
static struct text run_on_gpu(const struct profile_job *job, struct command *command,
                              unsigned rounds, struct path results_file, struct text *results) {
    for (unsigned round = 0; round < rounds && job->arguments.count; round++)
        command_add_all(command, (const char *const *)job->arguments.words);
    struct path setting = path_of("%s=%s", STOPWATCH_SETTING, results_file.name);
    struct process process;
    int lock = gpu_lock_open(job->toolchain.device.address);
    gpu_lock_take(lock);
    process_start(&process, command,
                  &(struct process_options){.input = input_again(), .settings = {setting.name}});
    struct text trouble = {0}, ignored = {0};
    if (!process_finish(&process, GPU_SECONDS)) {
        text_add(&trouble, "%s", text_string(&process.output));
        if (process.starved)
            text_add(&trouble, "\n%s", PROCESS_STARVED);
        else if (process.timed_out)
            text_add(&trouble, "\nit ran for over %d seconds", GPU_SECONDS);
        if (!trouble.length) text_add(&trouble, "it failed, and printed nothing");
    }
    if (lock > 0) close(lock);
    file_read(results_file.name, SIZE_MAX, results, &ignored);
    text_free(&ignored);
    process_free(&process);
    command_free(command);
    return trouble;
}

// Nsight Compute's first error, or else the last line, which is where a program gives its reason.
static void note_trouble(struct view_run *run, const char *what, const char *printed) {
    const char *line = strstr(printed, "==ERROR==");
    for (const char *at = printed; !strstr(printed, "==ERROR==") && *at; at++)
        if (*at != '\n' && (at == printed || at[-1] == '\n')) line = at;
    if (!line) line = "it gave no reason";
    text_add(&run->notes, "%s: %.*s\n", what, (int)strcspn(line, "\n"), line);
}

static bool measure_times(struct profile_job *job, struct path program) {
    struct view_run *run = &job->run;
    struct command command = {0};
    struct text times = {0};
    unsigned rounds = job->exercise ? EXERCISE_ROUNDS : 1;
    command_add(&command, "%s", program.name);
    struct text trouble = run_on_gpu(job, &command, rounds,
                                     workspace_new_file(&job->toolchain.workspace, ""), &times);
    size_t matched = view_run_add_times(run, text_string(&times), rounds);
    size_t plain = view_run_count_plain_launches(run);
    if (plain < run->launch_count)
        text_add(&run->notes, "The launches that a graph made have no measured times.\n");
    bool has_ended = trouble.length == 0;
    if (!has_ended)
        note_trouble(run, "The program failed on the GPU, ending with", text_string(&trouble));
    else if (matched < plain)
        text_add(&run->notes,
                 "The GPU made other launches than the simulator after the first %zu, so only "
                 "those have measured times.\n",
                 matched);
    text_free(&trouble);
    text_free(&times);
    return has_ended;
}

// The GPU may be shared, so its clocks are left as they are.
static struct command nsight_command(struct path nsight, struct path log, struct path program) {
    struct command command = {0};
    struct text metrics = {0};
    for (int i = 0; i < VIEW_HARDWARE_COUNTERS; i++)
        text_add(&metrics, "%s%s", i ? "," : "", view_hardware_counters[i].metric);
    command_add_all(&command, (const char *[]){nsight.name, "--clock-control", "none", "--csv",
                                               "--print-units", "base", "--log-file", log.name,
                                               "--metrics", text_string(&metrics), NULL});
    command_add(&command, "--launch-count");
    command_add(&command, "%d", MOST_COUNTED_LAUNCHES);
    command_add(&command, "%s", program.name);
    text_free(&metrics);
    return command;
}

static void measure_counters(struct profile_job *job, struct path nsight) {
    struct view_run *run = &job->run;
    struct path program, log = workspace_new_file(&job->toolchain.workspace, ".csv");
    if (profile_job_link(job, LINK_GPU, NULL, &program) != EXIT_PASSED) return;
    struct command command = nsight_command(nsight, log, program);
    struct text said = {0}, trouble = run_on_gpu(job, &command, 1, log, &said);
    size_t matched = view_run_add_counters(run, text_string(&said));
    text_add(&said, "%s", text_string(&trouble));
    if (strstr(text_string(&said), "ERR_NVGPUCTRPERM"))
        text_add(&run->notes, "This machine does not permit you to read the GPU's counters "
                              "(ERR_NVGPUCTRPERM), so all counts are the simulator's.\n");
    else if (matched == 0)
        note_trouble(run, "Nsight Compute gave no counters", text_string(&said));
    else if (matched < run->launch_count)
        text_add(&run->notes, "Nsight Compute counted only the first %zu launches.\n", matched);
    text_free(&said);
    text_free(&trouble);
}

static bool link_with_stopwatch(struct profile_job *job, struct path *program) {
    struct path stopwatch = path_of("%s/objects/common/course/profile/stopwatch/stopwatch.o",
                                    job->toolchain.tools.programs.name);
    const char *const extra[] = {stopwatch.name, STOPWATCH_LINK_FLAGS, NULL};
    bool linked = profile_job_link(job, LINK_GPU, extra, program) == EXIT_PASSED;
    if (!linked) text_add(&job->run.notes, "The program could not be linked for the GPU.\n");
    return linked;
}

void profile_on_gpu(struct profile_job *job) {
    struct path program, nsight = tools_nsight(&job->toolchain.tools);
    job->run.gpu_name = phrase_of("%s", job->toolchain.device.name);
    if (!link_with_stopwatch(job, &program) || !measure_times(job, program)) return;
    if (nsight.name[0])
        measure_counters(job, nsight);
    else
        text_add(&job->run.notes,
                 "Nsight Compute (ncu) is not installed, so all counts are the simulator's.\n");
}
