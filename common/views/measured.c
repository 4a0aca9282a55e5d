#include "views/measured.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/statistics.h"
#include "sim/ptx/mangling.h"

const struct view_hardware_counter view_hardware_counters[VIEW_HARDWARE_COUNTERS] = {
    {SIM_GLOBAL_LOAD_REQUESTS, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {SIM_GLOBAL_LOAD_SECTORS, "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {SIM_GLOBAL_STORE_REQUESTS, "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {SIM_GLOBAL_STORE_SECTORS, "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {SIM_SHARED_LOAD_WAVEFRONTS, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"},
    {SIM_SHARED_STORE_WAVEFRONTS, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"},
    {SIM_WARP_INSTRUCTIONS, "smsp__inst_executed.sum"},
};

size_t view_run_count_plain_launches(const struct view_run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->launch_count; i++)
        count += !run->launches[i].is_from_graph;
    return count;
}

// Fills in `rounds` times for each launch, and returns how many lines matched.
static size_t read_times(struct view_run *run, const char *lines, unsigned rounds, double *times) {
    size_t count = 0;
    for (size_t i = 0; *lines && i < rounds * run->launch_count; i++) {
        size_t number = i % run->launch_count, round = i / run->launch_count;
        struct view_run_launch *launch = &run->launches[number];
        if (launch->is_from_graph) continue;
        const char *symbol = run->kernels[launch->kernel].symbol;
        size_t length = strlen(symbol);
        if (strncmp(lines, symbol, length) != 0 || lines[length] != ' ') break;
        char *rest;
        launch->measured.blocks = strtod(lines + length, &rest);
        times[number * rounds + round] = strtod(rest, NULL);
        lines = next_line(lines);
        count++;
    }
    return count;
}

size_t view_run_add_times(struct view_run *run, const char *lines, unsigned rounds) {
    double *times = allocate_array(rounds * run->launch_count, sizeof *times);
    size_t count = read_times(run, lines, rounds, times);
    size_t plain = view_run_count_plain_launches(run), matched = 0;
    for (size_t i = 0; i < run->launch_count && matched < count; i++) {
        struct view_run_launch *launch = &run->launches[i];
        if (launch->is_from_graph) continue;
        struct view_run_kernel *kernel = &run->kernels[launch->kernel];
        size_t taken = count / plain + (matched < count % plain);
        launch->measured.milliseconds = median(&times[i * rounds], taken);
        kernel->measured.milliseconds += launch->measured.milliseconds;
        kernel->timed_estimate += launch->estimate.milliseconds;
        kernel->timed_count++;
        matched++;
    }
    free(times);
    return matched;
}

// Nsight Compute puts every field in quotes. Returns false past the last one.
static bool find_field(const char *line, int column, struct phrase *field) {
    for (int at = 0; *line == '"'; at++) {
        size_t length = strcspn(line + 1, "\"\n");
        if (line[1 + length] != '"') break;
        if (at == column) {
            *field = phrase_of("%.*s", (int)length, line + 1);
            return true;
        }
        line += length + 2;
        line += *line == ',';
    }
    return false;
}

// -1 if there is none. Versions differ in which columns they have.
static int find_column(const char *header, const char *name) {
    struct phrase field;
    for (int column = 0; find_field(header, column, &field); column++)
        if (strcmp(field.text, name) == 0) return column;
    return -1;
}

// The thousands may be set apart, as in "1,024".
static double whole_number(const char *digits) {
    double number = 0;
    for (; *digits; digits++)
        if (isdigit((unsigned char)*digits)) number = 10 * number + (*digits - '0');
    return number;
}

static void add_metric(struct view_run *run, struct view_run_launch *launch, const char *metric,
                       const char *value) {
    struct view_run_kernel *kernel = &run->kernels[launch->kernel];
    if (!isdigit((unsigned char)*value)) return; // "n/a"
    for (int i = 0; i < VIEW_HARDWARE_COUNTERS; i++) {
        if (strcmp(metric, view_hardware_counters[i].metric) != 0) continue;
        enum sim_counter counter = view_hardware_counters[i].counter;
        kernel->counted_count += !launch->measured.has_counts;
        kernel->measured.has_counts = launch->measured.has_counts = true;
        launch->measured.counts.of[counter] = whole_number(value);
        kernel->measured.counts.of[counter] += whole_number(value);
    }
}

size_t view_run_add_counters(struct view_run *run, const char *csv) {
    while (*csv && find_column(csv, "Metric Value") < 0)
        csv = next_line(csv);
    int ids = find_column(csv, "ID"), kernels = find_column(csv, "Kernel Name");
    int metrics = find_column(csv, "Metric Name"), values = find_column(csv, "Metric Value");
    for (const char *line = next_line(csv); *line; line = next_line(line)) {
        struct phrase id, kernel, metric, value;
        if (!find_field(line, ids, &id) || !find_field(line, kernels, &kernel) ||
            !find_field(line, metrics, &metric) || !find_field(line, values, &value))
            continue;
        size_t number = (size_t)whole_number(id.text);
        if (number >= run->launch_count) break;
        struct view_run_launch *launch = &run->launches[number];
        if (!strstr(kernel.text, ptx_source_name(run->kernels[launch->kernel].symbol).text)) break;
        add_metric(run, launch, metric.text, value.text);
    }
    size_t matched = 0;
    for (size_t i = 0; i < run->kernel_count; i++)
        matched += run->kernels[i].counted_count;
    return matched;
}
