// Strings that are built with printf formats.
#ifndef SIM_BASE_TEXT_H
#define SIM_BASE_TEXT_H

#include <stdarg.h>
#include <stddef.h>

#define SIM_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

// Text that grows. Start with {0}, and free `characters`.
struct sim_text {
    char *characters;
    size_t length;
};
void sim_text_add(struct sim_text *text, const char *format, ...) SIM_PRINTF(2);
void sim_text_add_list(struct sim_text *text, const char *format, va_list arguments);

// A few words, returned by value so that nobody has to free them.
struct sim_phrase {
    char text[256];
};
struct sim_phrase sim_phrase(const char *format, ...) SIM_PRINTF(1);

#endif
