// Launches that a card would refuse. A card only returns an error code, which is easy to ignore.
#ifndef SIM_CHECKS_LAUNCH_H
#define SIM_CHECKS_LAUNCH_H

#include "sim/machine/machine.h"

enum sim_launch_fault { SIM_LAUNCH_IS_GOOD, SIM_BAD_SHAPE, SIM_BAD_RESOURCES };

enum sim_launch_fault sim_check_launch(const struct sim_launch *launch,
                                       uint64_t max_dynamic_shared_bytes);

void sim_refuse_launch(const struct sim_launch *launch, const char *reason);

#endif
