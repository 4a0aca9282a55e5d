#include "support/course_copy.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grader/base/process.h"

static void copy_into(const char *what, const char *where) {
    struct outcome copied = run_command(WORDS("cp", "-a", what, where));
    assert_status(copied, 0);
}

static void restore_skeletons(const struct path *course) {
    glob_t solutions = file_glob("solutions", "*/*.cu");
    for (size_t i = 0; i < solutions.gl_pathc; i++) {
        const char *file = solutions.gl_pathv[i] + strlen("solutions/");
        struct path skeleton = path_of("tests/exercises/%s/skeleton.cu", path_parent(file).name);
        copy_into(skeleton.name, path_of("%s/exercises/%s", course->name, file).name);
    }
    globfree(&solutions);
}

// Other tests are writing to build/ meanwhile, so only the parts that make builds are taken.
static void copy_build(const struct path *course) {
    const char *parts[] = {"tools.conf",  "objects",     "suites",   "libsim.a",
                           "libgrader.a", "cuda-ladder", "gpu-probe"};
    struct path build = path_of("%s/build", course->name), tools;
    ck_assert_int_eq(mkdir(build.name, 0777), 0);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        copy_into(path_of("build/%s", parts[i]).name, build.name);
    if (realpath(".tools", tools.name))
        ck_assert_int_eq(symlink(tools.name, path_of("%s/.tools", course->name).name), 0);
}

struct path copy_course(const char *name, bool built) {
    const char *parts[] = {"Makefile", "common", "exercises", "solutions", "tests"};
    struct path course = scratch_path(path_of("my %s", name).name);
    ck_assert_int_eq(mkdir(course.name, 0777), 0);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        copy_into(parts[i], course.name);
    restore_skeletons(&course);
    if (built) copy_build(&course);
    return course;
}

struct outcome make_in(const struct path *course, const char *const *words) {
    struct command command = {0};
    command_add_all(&command, WORDS("make", "-s", "-C", course->name, "DEVICE=sim"));
    command_add_all(&command, words);
    struct outcome outcome = run_command((const char *const *)command.words);
    command_free(&command);
    return outcome;
}
