// A race is two accesses to the same bytes, at least one of them a write, that nothing orders. The
// check goes by the rules in order.h, so it does not depend on which thread happened to run first.
#ifndef SIM_CHECKS_RACE_H
#define SIM_CHECKS_RACE_H

#include "sim/machine/machine.h"

// Call this after an access to shared or global memory. `changed` are the lanes that stored
// something other than what was there.
void sim_check_race(struct sim_warp *warp, const struct sim_instruction *instruction,
                    const struct sim_access *access, uint32_t changed);

// race_report.c
struct sim_race {
    struct sim_record first, second; // if one of them is a read, it is the first
    bool first_writes;
    const struct sim_access *access; // the later of the two
    uint64_t offset;
    unsigned element_bytes;
};
void sim_report_race(struct sim_launch *launch, const struct sim_race *race);

#endif
