// The two views of a result: for a person at a terminal, and as tab-separated values.
#ifndef GRADER_REPORT_H
#define GRADER_REPORT_H

#include "grader/result.h"

// The verdict goes to standard output. The compiler's messages and the findings, which editors
// read, go to standard error.
void report_as_text(const struct result *result);
void report_as_tsv(const struct result *result, bool with_header);
void report_tsv_header(void);

// The escape that starts or ends the colour of a status; empty where colour is not wanted.
const char *report_colour(enum status status);
const char *report_colour_end(void);

#endif
