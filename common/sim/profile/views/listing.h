// A kernel's source as an HTML table, with what each line costs beside it.
#ifndef SIM_PROFILE_VIEWS_LISTING_H
#define SIM_PROFILE_VIEWS_LISTING_H

#include <stdio.h>

#include "sim/profile/record/run.h"

void sim_show_listing(FILE *out, const struct sim_run_kernel *kernel);

#endif
