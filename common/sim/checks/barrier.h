// Threads that disagree about where to wait for each other.
#ifndef SIM_CHECKS_BARRIER_H
#define SIM_CHECKS_BARRIER_H

#include "sim/machine/machine.h"

// Checks that a lane arrives at the same __syncthreads() as those before it, by the same calls.
void sim_check_barrier_site(struct sim_warp *warp, const struct sim_instruction *instruction,
                            unsigned lane, struct sim_barrier *barrier);

void sim_report_mask_without_self(struct sim_warp *warp, const struct sim_instruction *instruction,
                                  unsigned lane);

// `lane` waits at a meeting, and `absent` waits for something else.
void sim_report_absent_partner(struct sim_warp *warp, unsigned lane, unsigned absent);

#endif
