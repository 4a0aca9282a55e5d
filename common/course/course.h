// One learner's copy of the course: its exercises, found from the folders, and the commands of
// the cuda-ladder program.
#ifndef COURSE_COURSE_H
#define COURSE_COURSE_H

#include <stdint.h>

#include "grader/toolchain/tools.h"

enum { MOST_EXERCISES = 100 };

struct rung {
    char name[64]; // "04_ddot_epcc"; the first two characters are its number
    char file[64];
};

struct course {
    struct tools tools;
    int count;
    struct rung rungs[MOST_EXERCISES];
};

bool course_open(struct course *course, struct text *error);

// `wanted` is a number, with or without its zero, or a whole name. NULL if there is no such one.
const struct rung *course_find(const struct course *course, const char *wanted, struct text *error);

// Of the student's file; 0 if it cannot be read.
uint64_t course_fingerprint(const struct course *course, const struct rung *rung);

// True if the student's file differs from the pristine skeleton by more than white space.
bool course_is_started(const struct course *course, const struct rung *rung);

// Each takes the words after its own name and returns the exit status. One that cannot do its job
// says why in `error`.
int command_status(const struct course *course, char **words, struct text *error);
int command_grade(const struct course *course, char **words, struct text *error);
int command_check(const struct course *course, char **words, struct text *error);
int command_hint(const struct course *course, char **words, struct text *error);
int command_run(const struct course *course, char **words, struct text *error);
int command_profile(const struct course *course, char **words, struct text *error);

// The value of "--name=value", or NULL if `word` is something else.
const char *option_value(const char *word, const char *name);

#endif
