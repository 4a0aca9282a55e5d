// Walking a page line by line.
#ifndef TESTS_DOCS_LINES_H
#define TESTS_DOCS_LINES_H

#include <string.h>

// After the last line, it is the empty string at the end.
static inline const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

#endif
