// The profile of one run of a program, as plain data. The terminal's table, the TSV and the page
// are views of it.
#ifndef VIEWS_RUN_H
#define VIEWS_RUN_H

#include "base/text.h"
#include "sim/profile/records.h"

// The counters that Nsight Compute is asked for.
enum { VIEW_HARDWARE_COUNTERS = 7 };

// What a real GPU said.
struct view_measured {
    double milliseconds; // 0 if it was not timed
    double blocks;       // which differ from the simulator's where a grid is sized for the GPU
    bool has_counts;
    struct sim_counts counts; // only the hardware counters
};

struct view_run_launch {
    size_t kernel;
    struct gpu_dimensions grid, block;
    uint64_t blocks_run;
    struct sim_counts counts;
    double one_address_atomics;
    struct sim_demand demand;
    struct sim_estimate estimate;
    const struct gpu_model *model;
    bool is_from_graph; // then a GPU cannot time it by itself
    struct view_measured measured;
};

struct view_run_line {
    char *file;    // empty if it is unknown
    unsigned line; // 0 if the compiler gave none
    struct sim_counts counts;
    char *ptx; // a statement on each line; or NULL
};

// All the launches of one kernel.
struct view_run_kernel {
    char *symbol, *name;
    size_t launch_count;
    size_t longest; // the launch with the highest estimate
    bool launches_differ;

    // Sums over its launches.
    struct sim_counts counts;
    double one_address_atomics, milliseconds, dram_bytes;
    struct view_run_line *lines; // by file and number
    size_t line_count;
    struct view_measured measured;
    size_t timed_count, counted_count; // the launches that are in `measured`
    double timed_estimate;             // milliseconds, for those that were timed

    struct sim_steps steps; // of a block of the launch with the most threads
    struct view_run_access {
        struct sim_kept_access access;
        struct sim_location location;
    } worst[SIM_ACCESS_CLASSES];
};

// Start with {0}.
struct view_run {
    struct text title;      // what was run
    struct text notes;      // lines that the reader should know, beyond those that the views add
    struct phrase gpu_name; // of the one that measured
    const struct gpu_model *model; // that the estimates are for
    unsigned multiprocessors;      // all of that model's, or a slice
    bool is_sampled;
    bool is_of_other_version; // the simulator that wrote the record is, so it was not read

    struct view_run_launch *launches;
    size_t launch_count;
    struct view_run_kernel *kernels; // in the order of their first launches
    size_t kernel_count;
    struct view_run_span {
        struct sim_span_record record;
        size_t kernel; // if it is one
    } * spans;
    size_t span_count;
};

// Reads what the recorder wrote. Returns false if the file is missing or cut short; the launches
// before that are kept.
bool view_run_read(struct view_run *run, const char *path);

void view_run_free(struct view_run *run);

#endif
