// Launches that a card would refuse. A card only returns an error code, which is easy to ignore.
#ifndef SIM_CHECKS_LAUNCH_H
#define SIM_CHECKS_LAUNCH_H

#include "sim/machine/machine.h"

enum sim_launch_fault { SIM_LAUNCH_IS_GOOD, SIM_BAD_SHAPE, SIM_BAD_RESOURCES };

// `site` is where the host code launches the kernel.
enum sim_launch_fault sim_check_launch(const struct sim_launch *launch,
                                       uint64_t max_dynamic_shared_bytes,
                                       const struct sim_trace *site);

#endif
