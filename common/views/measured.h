// Adds to a simulated run what a real GPU said about the same program. The GPU's launches are
// matched with the simulator's in order, for as long as they name the same kernels.
#ifndef VIEWS_MEASURED_H
#define VIEWS_MEASURED_H

#include "views/run.h"

// Nsight Compute's name for each counter that it shares with us.
extern const struct view_hardware_counter {
    enum sim_counter counter;
    const char *metric;
} view_hardware_counters[VIEW_HARDWARE_COUNTERS];

// Those that no graph started. Only they can be timed.
size_t view_run_count_plain_launches(const struct view_run *run);

// Each returns how many launches it matched. Call each only once.

// `lines` has "SYMBOL BLOCKS MILLISECONDS" for each plain launch. If the program did all its
// launches several times over, each gets the median of those rounds.
size_t view_run_add_times(struct view_run *run, const char *lines, unsigned rounds);

// `csv` is what `ncu --csv` printed, messages included.
size_t view_run_add_counters(struct view_run *run, const char *csv);

#endif
