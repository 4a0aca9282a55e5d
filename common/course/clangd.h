// Tells an editor's clangd how to read the .cu files, through build/compile_commands.json, where
// clangd looks by itself. For a file that is not listed, it takes the flags of a similar one.
#ifndef COURSE_CLANGD_H
#define COURSE_CLANGD_H

#include "grader/course.h"

// Failing to write it is no reason to stop a command, so nothing is reported.
void clangd_write_commands(const struct course *course);

#endif
