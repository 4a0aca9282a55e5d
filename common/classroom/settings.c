#include "classroom/settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void parse_jobs(struct settings *settings, const char *value, struct text *error) {
    char *end = NULL;
    long jobs = strtol(value, &end, 10);
    settings->jobs = (int)jobs;
    if (*end || jobs < 1 || jobs > 1000)
        text_add(error, "JOBS must be a number from 1 to 1000, not '%s'", value);
}

bool settings_parse(struct settings *settings, char **words, struct text *error) {
    static const char *const engines[] = {"local", "slurm"}, *const devices[] = {"auto", "gpu",
                                                                                 "sim"};
    const char *exercises = NULL, *course_file = NULL, *engine = "local", *sandbox = "bubblewrap";
    const char *jobs = NULL, *seed = NULL, *speed = NULL;
    settings->device = "auto";
    const struct {
        const char *name, **value;
    } known[] = {{"submissions", &settings->submissions},
                 {"results", &settings->results},
                 {"roster", &settings->roster},
                 {"column", &settings->column},
                 {"device", &settings->device},
                 {"slurm-flags", &settings->slurm_flags},
                 {"exercises", &exercises},
                 {"course", &course_file},
                 {"engine", &engine},
                 {"sandbox", &sandbox},
                 {"jobs", &jobs},
                 {"seed", &seed},
                 {"speed", &speed}};
    for (; *words; words++) {
        size_t i = 0;
        while (i < COUNT_OF(known) && !option_value(*words, known[i].name))
            i++;
        if (i == COUNT_OF(known)) {
            text_add(error, "'%s' is not an option, or lacks its value", *words);
            return false;
        }
        *known[i].value = option_value(*words, known[i].name);
    }
    // Not every shell expands the ~ of RESULTS=~/lab1.
    const char **paths[] = {&settings->submissions, &settings->results, &settings->roster};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (*paths[i] && starts_with(*paths[i], "~/") && getenv("HOME"))
            *paths[i] = string_copy(path_of("%s%s", getenv("HOME"), *paths[i] + 1).name);

    if (!course_open(&settings->course, error) ||
        !(settings->exercise_count =
              course_choose(&settings->course, exercises, settings->exercises, error)) ||
        !rules_read(&settings->rules, &settings->course.tools, course_file, error) ||
        option_choice("DEVICE", settings->device, devices, COUNT_OF(devices), error) < 0)
        return false;

    settings->engine = option_choice("ENGINE", engine, engines, COUNT_OF(engines), error);
    if (!error->length)
        settings->sandbox =
            SANDBOX_OFF + option_choice("SANDBOX", sandbox, sandbox_names + SANDBOX_OFF,
                                        SANDBOX_KIND_COUNT - SANDBOX_OFF, error);
    if (!error->length && speed)
        settings->rules.speed =
            SPEED_ESTIMATED +
            option_choice("--speed", speed, speed_rule_names + SPEED_ESTIMATED, 2, error);
    if (!error->length && jobs) parse_jobs(settings, jobs, error);
    settings->has_seed = !error->length && seed && options_parse_seed(seed, &settings->seed, error);
    return !error->length;
}

struct path settings_column(const struct settings *settings, int exercise) {
    return path_of("ex%.2s", settings->exercises[exercise]->name);
}

void settings_add_flags(const struct settings *settings, struct command *command) {
    command_add(command, "--device=%s", settings->device);
    command_add(command, "--speed=%s", speed_rule_names[settings->rules.speed]);
    command_add(command, "--sandbox=%s", sandbox_names[settings->sandbox]);
    command_add(command, "--seed=%" PRIu64, settings->seed);
}
