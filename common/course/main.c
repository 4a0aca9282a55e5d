// cuda-ladder: the program behind a learner's make commands.
#include <stdio.h>
#include <string.h>

#include "course/commands.h"
#include "grader/result.h"

static const struct {
    const char *name;
    int (*run)(const struct course *course, char **words, struct text *error);
    const char *usage;
} commands[] = {
    {"status", command_status, "[--device=auto|gpu|sim]"},
    {"grade", command_grade,
     "NN [--source=FILE | --solution] [--stage=S] [--size=N] [--seed=N] [--format=tsv] "
     "[--device=D]"},
    {"check", command_check, "[--stage=S] [--seed=N] [--format=tsv] [--device=D]"},
    {"hint", command_hint, "NN"},
    {"run", command_run, "[--device=D] [--budget=N] FILE... [-- ARGUMENT...]"},
    {"profile", command_profile,
     "[--exercise=NN [--solution=1] [--size=N]] [--format=text|tsv|lines] [--pictures=FOLDER] "
     "[--device=D] [--budget=N] [FILE...] [-- ARGUMENT...]"},
};

static void print_usage(FILE *stream) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "cuda-ladder %s %s\n", commands[i].name, commands[i].usage);
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) != 0) continue;
        static struct course course;
        struct text error = {0};
        int status = course_open(&course, &error) ? commands[i].run(&course, argv + 2, &error)
                                                  : EXIT_CANNOT_GRADE;
        fflush(stdout);
        if (error.length) fprintf(stderr, "cuda-ladder: %s\n", text_string(&error));
        text_free(&error);
        return status;
    }
    bool asked = strcmp(name, "--help") == 0;
    print_usage(asked ? stdout : stderr);
    return asked ? EXIT_PASSED : EXIT_CANNOT_GRADE;
}
