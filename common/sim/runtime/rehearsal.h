// Estimates the time of a launch before it runs. Findings need a debug build, whose times would
// mean nothing, so a program may carry a twin of each fat binary, optimised, in a section named
// sim_twins. A sample of the twin's blocks is run in a forked process, where it can change nothing.
#ifndef SIM_RUNTIME_REHEARSAL_H
#define SIM_RUNTIME_REHEARSAL_H

#include "sim/runtime/runtime.h"

// In milliseconds. 0 if the kernel cannot be run; the launch itself will then say why.
double sim_rehearse(struct sim_runtime *runtime, struct sim_host_symbol *kernel,
                    const struct sim_launch *launch);

#endif
