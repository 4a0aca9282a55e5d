// Everything that building a user's program needs, found or made once for a job.
#ifndef GRADER_TOOLCHAIN_TOOLCHAIN_H
#define GRADER_TOOLCHAIN_TOOLCHAIN_H

#include "grader/toolchain/device.h"
#include "grader/toolchain/tools.h"
#include "grader/toolchain/workspace.h"

struct toolchain {
    struct tools tools;
    struct device device;
    struct workspace workspace;
};

// `device` is "auto", "gpu" or "sim". Close the toolchain even if opening it failed.
bool toolchain_open(struct toolchain *toolchain, const char *device, struct text *error);
void toolchain_close(struct toolchain *toolchain);

#endif
