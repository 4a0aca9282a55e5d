// A learner's own copy of the course, with pristine skeletons, in a folder whose name has a space.
#ifndef TESTS_SUPPORT_COURSE_COPY_H
#define TESTS_SUPPORT_COURSE_COPY_H

#include "support/support.h"

// With `built`, it starts with this tree's programs and tools, which saves building them again.
struct path copy_course(const char *name, bool built);

// Runs `make -s` there, on the simulator.
struct outcome make_in(const struct path *course, const char *const *words);

#endif
