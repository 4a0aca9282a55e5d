#include "course/course.h"

#include <stdio.h>
#include <string.h>

#include "grader/toolchain/source.h"

// A student may leave other files in an exercise's folder, so the solution's gives the name.
bool course_open(struct course *course, struct text *error) {
    if (!tools_find(&course->tools, error)) return false;
    glob_t found = file_glob(course->tools.root.name, "solutions/[0-9][0-9]_*/*.cu");
    bool any = found.gl_pathc > 0;
    course->count = 0;
    for (size_t i = 0; i < found.gl_pathc && course->count < MOST_EXERCISES; i++) {
        struct rung *rung = &course->rungs[course->count];
        struct path folder = path_parent(found.gl_pathv[i]);
        snprintf(rung->name, sizeof rung->name, "%.63s", strrchr(folder.name, '/') + 1);
        snprintf(rung->file, sizeof rung->file, "%.63s", strrchr(found.gl_pathv[i], '/') + 1);
        if (course->count == 0 || strcmp(rung->name, rung[-1].name) != 0) course->count++;
    }
    globfree(&found);
    if (!any) text_add(error, "there are no exercises in %s", course->tools.root.name);
    return any;
}

const struct rung *course_find(const struct course *course, const char *wanted,
                               struct text *error) {
    if (!wanted) wanted = "";
    struct path number = path_of("%s%s_", strlen(wanted) == 1 ? "0" : "", wanted);
    for (int i = 0; i < course->count; i++) {
        const struct rung *rung = &course->rungs[i];
        if (strcmp(rung->name, wanted) == 0 || starts_with(rung->name, number.name)) return rung;
    }
    text_add(error, "there is no exercise '%s'; they run from %.2s to %.2s", wanted,
             course->rungs[0].name, course->rungs[course->count - 1].name);
    return NULL;
}

static uint64_t fingerprint_of(struct path path) {
    struct text source = {0}, ignored = {0};
    bool readable = source_read(path.name, &source, &ignored);
    uint64_t fingerprint = readable ? source_fingerprint(text_string(&source)) : 0;
    text_free(&source);
    text_free(&ignored);
    return fingerprint;
}

uint64_t course_fingerprint(const struct course *course, const struct rung *rung) {
    return fingerprint_of(
        path_of("%s/exercises/%s/%s", course->tools.root.name, rung->name, rung->file));
}

bool course_is_started(const struct course *course, const struct rung *rung) {
    struct path skeleton =
        path_of("%s/tests/exercises/%s/skeleton.cu", course->tools.root.name, rung->name);
    return course_fingerprint(course, rung) != fingerprint_of(skeleton);
}

const char *option_value(const char *word, const char *name) {
    struct path start = path_of("--%s=", name);
    return starts_with(word, start.name) ? word + strlen(start.name) : NULL;
}
