// A learner's own copy of the course, with pristine skeletons, in a folder whose name has a space.
#ifndef TESTS_SUPPORT_COURSE_COPY_H
#define TESTS_SUPPORT_COURSE_COPY_H

#include "support/support.h"

// The files of the first two exercises, from the course's root.
#define FIRST_FILE "exercises/01_vector_mult/vector_mult.cu"
#define SECOND_FILE "exercises/02_shared_dot/shared_dot.cu"

// With `built`, it starts with this tree's programs and tools, which saves building them again.
struct path copy_course(const char *name, bool built);

// Runs `make -s` there, on the simulator.
struct outcome make_in(const struct path *course, const char *const *words);

// Runs that copy's own cuda-ladder, with no make before it that might set up or build again.
struct outcome ladder_in(const struct path *course, const char *const *words);

// In each of these, `name` starts from the course's root.
struct path path_in(const struct path *course, const char *name);
const char *read_in(const struct path *course, const char *name);
void write_in(const struct path *course, const char *name, const char *contents);
void write_script_in(const struct path *course, const char *name, const char *shell_commands);

#endif
