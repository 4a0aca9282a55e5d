#include "grader/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_give_up(void *memory) {
    if (memory) return memory;
    fputs("cuda-ladder: this machine is out of memory\n", stderr);
    exit(2);
}

void *allocate(size_t bytes) {
    return or_give_up(calloc(bytes ? bytes : 1, 1));
}

void *grow(void *items, int count, size_t item_bytes) {
    bool full = !items || (count & (count - 1)) == 0; // the room doubles at each power of two
    return full ? or_give_up(realloc(items, (count ? 2 * count : 1) * item_bytes)) : items;
}

char *string_copy(const char *string) {
    return or_give_up(strdup(string));
}

static void make_room(struct text *text, size_t more) {
    size_t needed = text->length + more + 1;
    if (text->bytes && needed <= text->capacity) return;
    text->capacity = 2 * needed;
    text->bytes = or_give_up(realloc(text->bytes, text->capacity));
}

void text_add(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *added = NULL;
    int length = vasprintf(&added, format, arguments);
    va_end(arguments);
    text_add_bytes(text, or_give_up(length < 0 ? NULL : added), length);
    free(added);
}

void text_add_bytes(struct text *text, const char *bytes, size_t count) {
    make_room(text, count);
    memcpy(text->bytes + text->length, bytes, count);
    text->length += count;
    text->bytes[text->length] = '\0';
}

void text_add_quoted(struct text *text, const char *lines, const char *indent) {
    while (*lines) {
        if (*lines != '\n') text_add(text, "%s", indent);
        for (; *lines && *lines != '\n'; lines++) {
            bool control = ((unsigned char)*lines < ' ' && *lines != '\t') || *lines == '\x7f';
            if (*lines != '\r') text_add_bytes(text, control ? "?" : lines, 1);
        }
        text_add(text, "\n");
        if (*lines) lines++;
    }
}

void text_add_shell_word(struct text *text, const char *word) {
    if (is_plain_word(word)) {
        text_add(text, "%s", word);
        return;
    }
    text_add(text, "'");
    for (; *word; word++) {
        if (*word == '\'')
            text_add(text, "'\\''");
        else
            text_add_bytes(text, word, 1);
    }
    text_add(text, "'");
}

void text_add_json_string(struct text *text, const char *string) {
    text_add(text, "\"");
    for (; *string; string++) {
        if (*string == '"' || *string == '\\')
            text_add(text, "\\%c", *string);
        else if (*string == '\n')
            text_add(text, "\\n");
        else if ((unsigned char)*string < ' ')
            text_add(text, "\\u%04x", *string);
        else
            text_add_bytes(text, string, 1);
    }
    text_add(text, "\"");
}

const char *text_string(const struct text *text) {
    return text->bytes ? text->bytes : "";
}

void text_free(struct text *text) {
    free(text->bytes);
    *text = (struct text){0};
}

bool starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

bool ends_with(const char *string, const char *end) {
    size_t length = strlen(string), end_length = strlen(end);
    return length >= end_length && strcmp(string + length - end_length, end) == 0;
}

bool is_plain_word(const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+";
    return *word && word[strspn(word, plain)] == '\0';
}
