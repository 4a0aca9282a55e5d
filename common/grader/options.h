// The command line of a suite.
#ifndef GRADER_OPTIONS_H
#define GRADER_OPTIONS_H

#include "grader/result.h"

struct options {
    const char *source; // in place of the student's file, or NULL
    bool solution;      // grade the worked solution
    const char *device;
    enum stage stage;  // the only one to run; STAGE_COUNT for all
    struct shape size; // the only one to try; zero for the suite's own
    uint64_t seed;
    bool tsv, tsv_header;
};

bool options_parse(struct options *options, const struct exercise *exercise, int argc, char **argv,
                   struct text *error);

// The value of "--name=value", or NULL if `word` is something else.
const char *option_value(const char *word, const char *name);

#endif
