// A result as tab-separated values, a row for each function and stage, and back again. This is what
// FORMAT=tsv prints, and how a verdict reaches the programs that score it.
#ifndef GRADER_RECORD_H
#define GRADER_RECORD_H

#include "grader/result.h"

extern const char RECORD_HEADER[];

void record_add_rows(const struct result *result, struct text *text);
bool record_write(const struct result *result, const char *path, struct text *error);

// A result read back. It has no explanations, and `gpu` names all the devices that were used.
struct record {
    struct result result;
    struct text bytes; // that the result's names point into
    const char *rest;  // whatever follows the rows and an empty line
};

// False unless the file holds a whole grading. Free the record either way.
bool record_read(struct record *record, const char *path);
void record_free(struct record *record);

#endif
