// Adds up launches into the plain summary that sim.h hands to a harness.
#ifndef SIM_PROFILE_COSTS_H
#define SIM_PROFILE_COSTS_H

#include "sim/profile/profiler.h"
#include "sim/sim.h"

void sim_costs_add(struct sim_costs *costs, const struct sim_launch_profile *profile);

#endif
