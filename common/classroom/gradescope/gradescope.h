// Gradescope's side: the zip that it takes, and the results.json that it reads.
#ifndef CLASSROOM_GRADESCOPE_GRADESCOPE_H
#define CLASSROOM_GRADESCOPE_GRADESCOPE_H

#include "classroom/class.h"

// `words` are the zip's name, and then the files for its root.
bool gradescope_pack(char **words, struct text *error);

// For a class of one.
bool gradescope_write_results(const struct class *class, const char *path, struct text *error);

#endif
