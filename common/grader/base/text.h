// A string that grows, and memory that is always there. A zeroed `struct text` is empty.
#ifndef GRADER_BASE_TEXT_H
#define GRADER_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct text {
    char *bytes;
    size_t length;
    size_t capacity;
};

// Zeroed memory. Running out ends the program, since no verdict can be given without it.
void *allocate(size_t bytes) __attribute__((returns_nonnull));

// Returns an array of `count` items with room for one more. It starts as NULL.
void *grow(void *items, int count, size_t item_bytes) __attribute__((returns_nonnull));

char *string_copy(const char *string) __attribute__((returns_nonnull));

void text_add(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_bytes(struct text *text, const char *bytes, size_t count);

// Adds someone else's output, indented, with control characters made harmless to a terminal.
void text_add_quoted(struct text *text, const char *lines, const char *indent);

// Adds one word of a command line, quoted for the shell if it needs to be.
void text_add_shell_word(struct text *text, const char *word);

// Adds a string in quotes, as JSON and Python both read it. A student's tools have no JSON library.
void text_add_json_string(struct text *text, const char *string);

const char *text_string(const struct text *text) __attribute__((returns_nonnull));
void text_free(struct text *text);

bool starts_with(const char *string, const char *start);
bool ends_with(const char *string, const char *end);

// True if no shell would treat any character of `word` as special.
bool is_plain_word(const char *word);

#endif
