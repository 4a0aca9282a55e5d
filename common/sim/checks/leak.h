// Memory that the program allocated and never freed.
#ifndef SIM_CHECKS_LEAK_H
#define SIM_CHECKS_LEAK_H

#include "sim/machine/machine.h"

// Is this an allocation that the host code still has to free?
bool sim_is_leak(const struct sim_region *region);

// Reports each leak, and excuses it from then on.
void sim_report_leak(struct sim_reports *reports, struct sim_region *region);

#endif
