#include "bench/ladder/figures.h"

#include <stdio.h>
#include <string.h>

double race_share_of_library(const struct race *race) {
    return race->library_milliseconds / race->milliseconds;
}

double race_rate(const struct race *race) {
    return (race->bytes + race->operations) / race->milliseconds / 1e6;
}

static bool parse_card(const char *line, struct figures *figures) {
    int fields = sscanf(line, "%127[^\t]\t%15[^\t]\t%lf", figures->card, figures->toolkit,
                        &figures->copy_rate);
    return fields == 3 && figures->copy_rate > 0;
}

static bool parse_race(const char *line, struct figures *figures) {
    if (figures->race_count == MOST_RACES) return false;
    struct race *race = &figures->races[figures->race_count++];
    int fields =
        sscanf(line, "%63[^\t]\t%63[^\t]\t%63[^\t]\t%63[^\t]\t%lf\t%lf\t%lf\t%lf\t%lf",
               race->exercise, race->function, race->input, race->library, &race->milliseconds,
               &race->library_milliseconds, &race->bytes, &race->operations, &race->target);
    return fields == 9 && race->milliseconds > 0 && race->library_milliseconds > 0;
}

bool figures_parse(const char *saved, struct figures *figures, struct text *error) {
    *figures = (struct figures){0};
    for (int number = 1; *saved; number++) {
        char line[512];
        size_t length = strcspn(saved, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, saved);
        saved += length + (saved[length] != '\0');
        if (number == 1 ? parse_card(line, figures) : parse_race(line, figures)) continue;
        text_add(error, "line %d of the figures cannot be read: %s", number, line);
        return false;
    }
    if (figures->race_count == 0) text_add(error, "there are no figures");
    return figures->race_count > 0;
}

static void add_row(const struct figures *figures, const struct race *race, struct text *table) {
    text_add(table, "| %.2s | %-22s | %-21s | %7.4f | ", race->exercise, race->function,
             race->input, race->milliseconds);
    double rate = race_rate(race), share = race_share_of_library(race);
    if (race->operations > 0)
        text_add(table, "%4.1f TOP/s | %7s | ", rate / 1000, "");
    else
        text_add(table, "%5.0f GB/s | %6.0f%% | ", rate, 100 * rate / figures->copy_rate);
    text_add(table, "%-21s | %7.4f | %5.2f | ", race->library, race->library_milliseconds, share);
    if (race->target > 0)
        text_add(table, "%.1f, %-6s |\n", race->target, share >= race->target ? "met" : "MISSED");
    else
        text_add(table, "%11s |\n", "");
}

void figures_add_table(const struct figures *figures, struct text *table) {
    text_add(table, "%s, CUDA %s. A copy within the card moves %.0f GB/s.\n\n", figures->card,
             figures->toolkit, figures->copy_rate);
    text_add(table, "|    | %-22s | %-21s | %7s | %10s | %7s | %-21s | %7s | %5s | %-11s |\n",
             "function", "input", "ms", "rate", "of copy", "library", "its ms", "ratio", "target");
    text_add(table, "| -- | ---------------------- | --------------------- | ------: | ---------: "
                    "| ------: | --------------------- | ------: | ----: | ----------- |\n");
    for (int i = 0; i < figures->race_count; i++)
        add_row(figures, &figures->races[i], table);
}
