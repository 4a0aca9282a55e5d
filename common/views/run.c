#include "views/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "views/names.h"

enum { MOST_STRING_BYTES = 1 << 28 };

// NULL if the file ends first.
static char *read_string(FILE *file, size_t bytes) {
    if (bytes > MOST_STRING_BYTES) return NULL;
    char *string = allocate(bytes + 1);
    if (fread(string, 1, bytes, file) == bytes) return string;
    free(string);
    return NULL;
}

// Takes over `symbol`.
static struct view_run_kernel *find_kernel(struct view_run *run, char *symbol) {
    for (size_t i = 0; i < run->kernel_count; i++) {
        if (strcmp(run->kernels[i].symbol, symbol) != 0) continue;
        free(symbol);
        return &run->kernels[i];
    }
    run->kernels = grow(run->kernels, run->kernel_count, sizeof *run->kernels);
    run->kernels[run->kernel_count] =
        (struct view_run_kernel){.symbol = symbol, .longest = run->launch_count};
    return &run->kernels[run->kernel_count++];
}

// Takes over `file`.
static struct view_run_line *find_line(struct view_run_kernel *kernel, char *file,
                                       unsigned number) {
    for (size_t i = 0; i < kernel->line_count; i++) {
        struct view_run_line *line = &kernel->lines[i];
        if (line->line != number || strcmp(line->file, file) != 0) continue;
        free(file);
        return line;
    }
    kernel->lines = grow(kernel->lines, kernel->line_count, sizeof *kernel->lines);
    kernel->lines[kernel->line_count] = (struct view_run_line){.file = file, .line = number};
    return &kernel->lines[kernel->line_count++];
}

static bool counts_differ(const struct sim_counts *a, const struct sim_counts *b) {
    for (int i = 0; i < SIM_COUNTER_COUNT; i++)
        if (a->of[i] != b->of[i]) return true;
    return false;
}

static void add_launch(struct view_run *run, struct view_run_kernel *kernel,
                       const struct sim_launch_record *record) {
    run->model = &gpu_models[record->model % GPU_MODEL_COUNT];
    run->launches = grow(run->launches, run->launch_count, sizeof *run->launches);
    run->launches[run->launch_count] =
        (struct view_run_launch){.kernel = kernel - run->kernels,
                                 .grid = record->grid,
                                 .block = record->block,
                                 .blocks_run = record->blocks_run,
                                 .counts = record->counts,
                                 .one_address_atomics = record->one_address_atomics,
                                 .demand = record->demand,
                                 .estimate = record->estimate,
                                 .model = run->model};
    const struct view_run_launch *longest = &run->launches[kernel->longest];
    kernel->launches_differ |= counts_differ(&longest->counts, &record->counts);
    if (record->estimate.milliseconds > longest->estimate.milliseconds)
        kernel->longest = run->launch_count;
    run->launch_count++;
    run->multiprocessors = record->multiprocessors;
    run->is_sampled |= record->blocks_run < gpu_volume(record->grid);

    kernel->launch_count++;
    sim_counts_add(&kernel->counts, &record->counts, 1);
    kernel->one_address_atomics += record->one_address_atomics;
    kernel->milliseconds += record->estimate.milliseconds;
    kernel->dram_bytes += record->demand.dram_bytes;
}

static bool read_line(FILE *file, struct view_run_kernel *kernel,
                      const struct sim_launch_record *launch) {
    struct sim_line_record record;
    if (fread(&record, sizeof record, 1, file) != 1) return false;
    char *name = read_string(file, record.file_bytes);
    if (!name) return false;
    struct view_run_line *line = find_line(kernel, name, record.line);
    if (record.ptx_bytes) {
        free(line->ptx);
        if (!(line->ptx = read_string(file, record.ptx_bytes))) return false;
    }
    sim_counts_add(&line->counts, &record.counts, 1);
    for (int access_class = 0; access_class < SIM_ACCESS_CLASSES; access_class++) {
        const struct sim_kept_access *access = &launch->worst[access_class];
        struct view_run_access *worst = &kernel->worst[access_class];
        if (record.has_worst[access_class] &&
            sim_access_is_worse(access->count - access->fewest, access->lanes, &worst->access))
            *worst = (struct view_run_access){*access, {.file = line->file, .line = line->line}};
    }
    return true;
}

static bool read_launch(struct view_run *run, FILE *file) {
    struct sim_launch_record record;
    if (fread(&record, sizeof record, 1, file) != 1) return false;
    run->is_of_other_version = record.layout != SIM_RECORD_LAYOUT;
    char *symbol = run->is_of_other_version ? NULL : read_string(file, record.symbol_bytes);
    if (!symbol) return false;
    struct view_run_kernel *kernel = find_kernel(run, symbol);
    add_launch(run, kernel, &record);
    bool is_whole = !record.has_steps || fread(&kernel->steps, sizeof kernel->steps, 1, file) == 1;
    for (uint32_t i = 0; i < record.line_count && is_whole; i++)
        is_whole = read_line(file, kernel, &record);
    return is_whole;
}

static bool read_span(struct view_run *run, FILE *file) {
    struct view_run_span span = {0};
    if (fread(&span.record, sizeof span.record, 1, file) != 1) return false;
    if ((unsigned)span.record.kind >= SIM_SPAN_KINDS) return false;
    if (span.record.kind == SIM_SPAN_KERNEL) {
        if (run->launch_count == 0) return false;
        struct view_run_launch *launch = &run->launches[run->launch_count - 1];
        span.kernel = launch->kernel;
        launch->is_from_graph = span.record.is_from_graph;
    }
    run->spans = grow(run->spans, run->span_count, sizeof span);
    run->spans[run->span_count++] = span;
    return true;
}

static int compare_lines(const void *left, const void *right) {
    const struct view_run_line *a = left, *b = right;
    int by_file = strcmp(a->file, b->file);
    return by_file ? by_file : (a->line > b->line) - (a->line < b->line);
}

static void name_kernels(struct view_run *run) {
    const char **symbols = allocate_array(run->kernel_count, sizeof *symbols);
    for (size_t i = 0; i < run->kernel_count; i++)
        symbols[i] = run->kernels[i].symbol;
    char **names = view_name_kernels(symbols, run->kernel_count);
    for (size_t i = 0; i < run->kernel_count; i++)
        run->kernels[i].name = names[i];
    free(names);
    free(symbols);
}

bool view_run_read(struct view_run *run, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    bool is_whole = true;
    for (int kind; is_whole && (kind = getc(file)) != EOF;)
        is_whole = kind == SIM_SPAN_RECORD ? read_span(run, file) : read_launch(run, file);
    fclose(file);
    for (size_t i = 0; i < run->kernel_count; i++) {
        struct view_run_kernel *kernel = &run->kernels[i];
        if (kernel->lines)
            qsort(kernel->lines, kernel->line_count, sizeof *kernel->lines, compare_lines);
    }
    name_kernels(run);
    return is_whole;
}

void view_run_free(struct view_run *run) {
    for (size_t i = 0; i < run->kernel_count; i++) {
        struct view_run_kernel *kernel = &run->kernels[i];
        for (size_t line = 0; line < kernel->line_count; line++) {
            free(kernel->lines[line].file);
            free(kernel->lines[line].ptx);
        }
        free(kernel->lines);
        free(kernel->symbol);
        free(kernel->name);
    }
    free(run->kernels);
    free(run->launches);
    free(run->spans);
    text_free(&run->title);
    text_free(&run->notes);
    *run = (struct view_run){0};
}
