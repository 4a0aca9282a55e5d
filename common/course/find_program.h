// Looks for a program as a shell would.
#ifndef COURSE_FIND_PROGRAM_H
#define COURSE_FIND_PROGRAM_H

#include "grader/toolchain/tools.h"

// Each gives an empty path if there is none.
struct path find_program(const char *name);
struct path find_nsight(const struct tools *tools); // ncu, which may also lie beside nvcc

#endif
