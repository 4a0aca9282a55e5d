// One grading in progress: what the stages share, and the stages themselves.
#ifndef GRADER_GRADING_H
#define GRADER_GRADING_H

#include "grader/child.h"
#include "grader/options.h"
#include "grader/toolchain/toolchain.h"

// The programs that the build stage makes, each a runner with one build of one file in it.
enum program { PROGRAM_DEBUG, PROGRAM_OPTIMISED, PROGRAM_GPU, PROGRAM_SOLUTION, PROGRAM_COUNT };

struct grading {
    const struct exercise *exercise;
    struct options options;
    struct toolchain toolchain;
    struct path source, contract, solution;

    struct path programs[PROGRAM_COUNT]; // empty where there is none
    struct text unsupported;             // why the simulator's programs could not be linked

    // Starting CUDA is slow, so a runner on the GPU waits here between stages and functions.
    struct child idle[PROGRAM_COUNT];

    struct sim_work work[MOST_FUNCTIONS]; // at the task's large size
    struct result result;
};

// Each fills in verdicts of grading->result. The first grades every function at once, and the
// second gives `safety` too, which comes from the same run.
void stage_build(struct grading *grading);
void stage_output(struct grading *grading, int function);
void stage_technique(struct grading *grading, int function);
void stage_speed(struct grading *grading, int function);

// The make command that grades the same file again, without a line end.
void grading_add_command(const struct grading *grading, struct text *text);

// Chooses the result's last words, once the stages have run.
void grading_advise(struct grading *grading);

#endif
