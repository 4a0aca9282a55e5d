#include "grader/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#include "grader/problem.h"

const char *const speed_rule_names[SPEED_RULE_COUNT] = {"auto", "estimated", "measured"};

static bool read_number(const char **cursor, uint64_t *number) {
    if (!isdigit((unsigned char)**cursor)) return false;
    char *end = NULL;
    errno = 0;
    *number = strtoull(*cursor, &end, 10);
    *cursor = end;
    return errno == 0;
}

bool options_parse_seed(const char *value, uint64_t *seed, struct text *error) {
    const char *cursor = value;
    if (read_number(&cursor, seed) && *cursor == '\0') return true;
    text_add(error, "SEED must be a whole number below 2^64, not '%s'", value);
    return false;
}

// "257", or "17x33x5". One number stands for every dimension.
static bool parse_size(const char *value, const struct task *task, struct shape *shape,
                       struct text *error) {
    int wanted = task_dimension_count(task), count = 0;
    const char *cursor = value;
    uint64_t size = 0;
    while (count < wanted && read_number(&cursor, &size) && size >= 1 &&
           size <= (uint64_t)task->largest_size) {
        shape->size[count++] = (int)size;
        if (*cursor == '\0' && (count == 1 || count == wanted)) {
            while (count < wanted)
                shape->size[count++] = (int)size;
            return true;
        }
        if (*cursor++ != 'x') break;
    }
    text_add(error, "SIZE must be ");
    for (int i = 0; i < wanted; i++)
        text_add(error, "%s%s", i ? " x " : "", task->dimensions[i]);
    text_add(error, ", %sfrom 1 to %d, not '%s'", wanted > 1 ? "written without spaces, each " : "",
             task->largest_size, value);
    return false;
}

int option_choice(const char *option, const char *value, const char *const *names, int count,
                  struct text *error) {
    for (int i = 0; i < count; i++)
        if (strcmp(value, names[i]) == 0) return i;
    text_add(error, "%s must be ", option);
    for (int i = 0; i < count; i++)
        text_add(error, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    text_add(error, ", not '%s'", value);
    return -1;
}

// Short enough to type, and still too many to prepare answers for.
uint64_t options_fresh_seed(void) {
    uint32_t seed = (uint32_t)time(NULL);
    return getrandom(&seed, sizeof seed, 0) == sizeof seed ? seed % 1000000000 : seed;
}

bool options_parse(struct options *options, const struct exercise *exercise, int argc, char **argv,
                   struct text *error) {
    enum {
        SOURCE = 1,
        SOLUTION,
        DEVICE,
        STAGE,
        SIZE,
        SEED,
        FORMAT,
        NO_HEADER,
        SPEED,
        SANDBOX,
        RECORD,
        COUNTERS
    };
    static const char *const formats[] = {"text", "tsv"};
    static const struct option known[] = {
        {"source", required_argument, NULL, SOURCE},
        {"solution", no_argument, NULL, SOLUTION},
        {"device", required_argument, NULL, DEVICE},
        {"stage", required_argument, NULL, STAGE},
        {"size", required_argument, NULL, SIZE},
        {"seed", required_argument, NULL, SEED},
        {"format", required_argument, NULL, FORMAT},
        {"no-header", no_argument, NULL, NO_HEADER},
        {"speed", required_argument, NULL, SPEED},
        {"sandbox", required_argument, NULL, SANDBOX},
        {"record", required_argument, NULL, RECORD},
        {"counters", required_argument, NULL, COUNTERS},
        {0},
    };
    *options =
        (struct options){.stage = STAGE_COUNT, .seed = options_fresh_seed(), .tsv_header = true};
    const struct task *task = exercise->functions[0].task;
    optind = opterr = 0;
    for (int found; !error->length && (found = getopt_long(argc, argv, "+", known, NULL)) != -1;) {
        switch (found) {
        case SOURCE: options->source = optarg; break;
        case SOLUTION: options->solution = true; break;
        case DEVICE: options->device = optarg; break;
        case STAGE:
            options->stage = option_choice("STAGE", optarg, stage_names, STAGE_COUNT, error);
            break;
        case SIZE: parse_size(optarg, task, &options->size, error); break;
        case SEED: options_parse_seed(optarg, &options->seed, error); break;
        case FORMAT: options->tsv = option_choice("FORMAT", optarg, formats, 2, error) == 1; break;
        case NO_HEADER: options->tsv_header = false; break;
        case SPEED:
            options->speed =
                option_choice("--speed", optarg, speed_rule_names, SPEED_RULE_COUNT, error);
            break;
        case SANDBOX:
            options->sandbox =
                option_choice("--sandbox", optarg, sandbox_names, SANDBOX_KIND_COUNT, error);
            break;
        case RECORD: options->record = optarg; break;
        case COUNTERS: options->counters = optarg; break;
        default:
            text_add(error, "'%s' is not an option, or lacks its value", argv[optind - 1]);
            return false;
        }
    }
    if (!error->length && optind < argc) text_add(error, "'%s' is not an option", argv[optind]);
    return !error->length;
}

const char *option_value(const char *word, const char *name) {
    size_t length = strlen(name);
    bool named = starts_with(word, "--") && starts_with(word + 2, name) && word[2 + length] == '=';
    return named ? word + length + 3 : NULL;
}
