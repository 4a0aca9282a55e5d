// Turns a lesson's Markdown into cells. A notebook has no files beside it, so a figure is carried
// inside it, and a link to one of the course's files becomes that file's path.
#ifndef COURSE_NOTEBOOK_LESSON_H
#define COURSE_NOTEBOOK_LESSON_H

#include "course/notebook/cells.h"

// `path` and the paths in the cells start at the current folder, which must be the course's root.
bool lesson_add(struct cells *cells, const char *path, const char *markdown, struct text *error);

#endif
