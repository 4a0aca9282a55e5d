// The two ways to get jobs done: on this machine's cores, or as a Slurm job array.
#ifndef CLASSROOM_ENGINES_ENGINES_H
#define CLASSROOM_ENGINES_ENGINES_H

#include "classroom/class.h"

// Each runs the class's jobs that have no final verdict, and loads what they leave. It returns
// false if it could not go on; one job without a verdict is no such failure.
bool local_run(struct class *class, struct text *error);
bool slurm_run(struct class *class, struct text *error);

// One task of the array: its share of the jobs that `list` names.
bool slurm_run_task(const struct settings *settings, const char *list, struct text *error);

// What the engines share.
struct queue {
    struct job **jobs;
    int count, done;
    double start;
    int shown; // the percentage that was last printed, where there is no terminal
};

struct queue queue_of_pending(struct class *class);
void queue_show_progress(struct queue *queue);
void queue_close(struct queue *queue);

#endif
