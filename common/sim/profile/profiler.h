// Watches launches, and gives for each its counters, in all and by source line, and its estimated
// time. The figures mean most for an optimised build.
#ifndef SIM_PROFILE_PROFILER_H
#define SIM_PROFILE_PROFILER_H

#include "sim/machine/machine.h"
#include "sim/profile/counters.h"
#include "sim/profile/time_model.h"

struct sim_line_profile {
    struct sim_place place; // the line is 0 where the compiler gave none
    struct sim_counts counts;
};

// If only a sample of the blocks ran, everything is scaled up to the whole grid.
struct sim_launch_profile {
    const struct sim_kernel *kernel;
    struct sim_dimensions grid, block;
    uint64_t blocks_run;
    struct sim_counts counts;
    double one_address_atomics; // in global memory, on the address that gets the most
    struct sim_line_profile *lines;
    size_t line_count;
    struct sim_demand demand;
    struct sim_estimate estimate;
};

struct sim_profiler;

// From now on it sees every launch of the machine.
struct sim_profiler *sim_profiler_attach(struct sim_machine *machine);

// Valid until the next launch.
const struct sim_launch_profile *sim_profiler_latest(const struct sim_profiler *profiler);

#endif
