// Explains an address that a kernel may not use: out of bounds, misaligned, freed, or the host's.
#ifndef SIM_CHECKS_BOUNDS_H
#define SIM_CHECKS_BOUNDS_H

#include "sim/machine/machine.h"

// `access->region` is the region nearest to the lane's address, or NULL. If a card would have
// noticed too, the launch's outcome says so; but it runs on.
void sim_report_bad_access(struct sim_warp *warp, const struct sim_instruction *instruction,
                           const struct sim_access *access, unsigned lane);

void sim_report_bad_device_free(struct sim_warp *warp, const struct sim_instruction *instruction,
                                unsigned lane, const struct sim_region *region);

// These two stop the launch.
void sim_report_bad_jump(struct sim_warp *warp, const struct sim_instruction *instruction,
                         unsigned lane);
void sim_report_stack_overflow(struct sim_warp *warp, const struct sim_instruction *instruction,
                               unsigned lane);

#endif
