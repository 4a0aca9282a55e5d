// Runs one of the programs in tests/sim/programs/, and holds it to the verdict that it states:
//
//   // expect: KIND    the only kind of finding that it may get, or "clean"
//   // says: WORDS     something that the findings must say
//   // prints: LINE    a line of a clean program's output, unless a .stdout file has them all
//   /* FAULT */        a finding or one of its notes must name a line with this mark
#ifndef TESTS_SIM_SAMPLE_H
#define TESTS_SIM_SAMPLE_H

#include <stdio.h>

#include "support/support.h"

// Copies the rest of a line that starts with `key`, or returns false.
static inline bool read_directive(const char *line, const char *key, char value[static 256]) {
    if (strncmp(line, key, strlen(key)) != 0) return false;
    line += strlen(key);
    snprintf(value, 256, "%.*s", (int)strcspn(line, "\n"), line);
    return true;
}

static inline void check_clean(const char *path, const char *source, struct outcome outcome) {
    assert_status(outcome, 0);
    assert_lacks(outcome.errors, "error:");
    struct path recorded = path_of("%.*s.stdout", (int)(strlen(path) - strlen(".cu")), path);
    if (file_exists(recorded.name)) {
        ck_assert_str_eq(outcome.output, file_contents(recorded.name));
        return;
    }
    char expected[4096] = "", value[256];
    for (const char *line = source; *line; line = next_line(line)) {
        size_t used = strlen(expected);
        if (read_directive(line, "// prints: ", value)) {
            snprintf(expected + used, sizeof expected - used, "%s\n", value);
        }
    }
    ck_assert_str_eq(outcome.output, expected);
}

static inline void check_faulty(const char *path, const char *source, const char *kind,
                                struct outcome outcome) {
    ck_assert_msg(outcome.status != 0, "%s passed:\n%.3000s", path, outcome.both);
    struct path wanted = path_of(": error: %s: ", kind);
    assert_contains(outcome.errors, wanted.name);
    for (const char *at = outcome.errors; (at = strstr(at, ": error: ")); at++) {
        ck_assert_msg(strncmp(at, wanted.name, strlen(wanted.name)) == 0,
                      "a finding of another kind:\n%.3000s", outcome.errors);
    }
    bool names_marked_line = false;
    int number = 1;
    for (const char *line = source; *line; line = next_line(line), number++) {
        char words[256];
        if (read_directive(line, "// says: ", words)) assert_contains(outcome.errors, words);
        if (!memmem(line, strcspn(line, "\n"), "/* FAULT */", strlen("/* FAULT */"))) continue;
        names_marked_line |= strstr(outcome.errors, path_of("%s:%d: ", path, number).name) != NULL;
    }
    ck_assert_msg(names_marked_line, "no marked line of %s in:\n%.3000s", path, outcome.errors);
}

static inline void check_sample(const char *path) {
    const char *source = file_contents(path);
    char kind[256];
    ck_assert_msg(read_directive(source, "// expect: ", kind), "%s states no verdict", path);
    struct outcome outcome = run_ladder(WORDS("run", "--device=sim", "--budget=5000000", path));
    if (strcmp(kind, "clean") == 0) {
        check_clean(path, source, outcome);
    } else {
        check_faulty(path, source, kind, outcome);
    }
}

#endif
