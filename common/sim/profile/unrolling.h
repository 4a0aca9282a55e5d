// nvcc unrolls a loop four times in the PTX. If it is short and its trip count is known on entry,
// ptxas unrolls it further, and issues the loads of several of those trips together.
#ifndef SIM_PROFILE_UNROLLING_H
#define SIM_PROFILE_UNROLLING_H

#include "sim/ptx/module.h"

// Whether that instruction is the branch at the end of such a loop.
bool sim_repeats_unrolled_loop(const struct ptx_function *function, size_t branch);

// Whether a load in it takes its address from another load, as in x[index[i]].
bool sim_loop_has_indirect_load(const struct ptx_function *function, size_t branch);

// The registers of 4 bytes that one trip's loads fill.
unsigned sim_count_loaded_registers(const struct ptx_function *function, size_t branch);

#endif
