// Reads a source file as editors really save it, and gives plain UTF-8 with Unix line ends.
#ifndef GRADER_TOOLCHAIN_SOURCE_H
#define GRADER_TOOLCHAIN_SOURCE_H

#include <stdint.h>

#include "grader/base/text.h"

enum { SOURCE_MOST_BYTES = 1 << 20 };

bool source_read(const char *path, struct text *source, struct text *error);

// The same for two files that differ only in white space.
uint64_t source_fingerprint(const char *source);
uint64_t source_file_fingerprint(const char *path); // 0 if it cannot be read

// Adds `string` to a running hash, which starts from 0.
uint64_t source_hash(uint64_t hash, const char *string);

struct todo {
    int line; // 0 if there is none
    char words[256];
};

// The first TODO comment that belongs to `function` or to its kernel; with NULL, the first of all.
struct todo source_first_todo(const char *source, const char *function);

#endif
