#include "sim/base/text.h"

#include "sim/base/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sim_text_add_list(struct sim_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int added = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (added < 0) return;

    char *longer = sim_allocate(text->length + added + 1, 1);
    if (text->characters) memcpy(longer, text->characters, text->length);
    vsnprintf(longer + text->length, (size_t)added + 1, format, arguments);
    free(text->characters);
    text->characters = longer;
    text->length += added;
}

void sim_text_add(struct sim_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sim_text_add_list(text, format, arguments);
    va_end(arguments);
}

struct sim_phrase sim_phrase(const char *format, ...) {
    struct sim_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}
