// `cuda-ladder grade` and `check`: they start the suites, and remember the verdicts.
#include <stdio.h>
#include <string.h>

#include "course/progress.h"
#include "grader/base/process.h"
#include "grader/report.h"

// Only a whole grading of the student's own file counts as progress.
static bool is_whole_grading(char **words) {
    for (; *words; words++)
        if (!starts_with(*words, "--device=") && !starts_with(*words, "--seed=") &&
            !starts_with(*words, "--format="))
            return false;
    return true;
}

// A record that cannot be kept is reported, but changes no verdict.
static void remember(const struct course *course, const struct rung *rung, uint64_t fingerprint,
                     int exit_status, struct text *error) {
    struct progress progress;
    if (error->length || !progress_read(course, rung, &progress, error)) return;
    progress.fingerprint = fingerprint;
    progress.exit_status = exit_status;
    progress_write(course, rung, &progress, error);
}

static int run_suite(const struct course *course, const struct rung *rung, char **words,
                     const char *extra_word, struct text *error) {
    // Taken first, since the student may save again while the suite runs.
    uint64_t fingerprint = course_fingerprint(course, rung);
    struct command command = {0};
    command_add(&command, "%s", course_suite(course, rung).name);
    command_add_all(&command, (const char *const *)words);
    if (extra_word) command_add(&command, "%s", extra_word);
    int status = process_run_attached(&command);
    command_free(&command);

    if (status > EXIT_UNCHECKED) {
        text_add(error, "the suite of %s ended with status %d", rung->name, status);
        return EXIT_CANNOT_GRADE;
    }
    if (status != EXIT_CANNOT_GRADE && is_whole_grading(words))
        remember(course, rung, fingerprint, status, error);
    return status;
}

int command_grade(const struct course *course, char **words, struct text *error) {
    const struct rung *rung = course_find(course, words[0], error);
    return rung ? run_suite(course, rung, words + 1, NULL, error) : EXIT_CANNOT_GRADE;
}

static void print_summary(const struct course *course, const int *statuses, FILE *stream) {
    static const char *const words[] = {[EXIT_PASSED] = "passed",
                                        [EXIT_FAILED] = "failing",
                                        [EXIT_CANNOT_GRADE] = "could not be graded",
                                        [EXIT_UNCHECKED] = "unchecked"};
    for (int i = 0; i < course->count; i++)
        fprintf(stream, "  %-24s%s\n", course->rungs[i].name,
                statuses[i] < 0 ? "not started" : words[statuses[i]]);
}

int command_check(const struct course *course, char **words, struct text *error) {
    bool tsv = false;
    for (char **word = words; *word; word++)
        tsv |= strcmp(*word, "--format=tsv") == 0;
    if (tsv) report_tsv_header();

    int statuses[MOST_EXERCISES] = {0}, overall = EXIT_PASSED;
    for (int i = 0; i < course->count; i++) {
        const struct rung *rung = &course->rungs[i];
        statuses[i] = -1;
        if (!course_is_started(course, rung)) continue;
        statuses[i] = run_suite(course, rung, words, "--no-header", error);
        if (overall == EXIT_PASSED || statuses[i] == EXIT_FAILED) overall = statuses[i];
        if (!tsv) printf("\n");
    }
    print_summary(course, statuses, tsv ? stderr : stdout);
    return overall;
}
