#include "grader/toolchain/toolchain.h"

bool toolchain_open(struct toolchain *toolchain, const char *device, struct text *error) {
    *toolchain = (struct toolchain){0};
    return tools_find(&toolchain->tools, error) &&
           device_choose(&toolchain->tools, device, &toolchain->device, error) &&
           workspace_open(&toolchain->workspace, error);
}

void toolchain_close(struct toolchain *toolchain) {
    workspace_close(&toolchain->workspace);
}
