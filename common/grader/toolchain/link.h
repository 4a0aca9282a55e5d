// Links objects with the real CUDA runtime or with the simulator. A missing function becomes one
// sentence that names it, never the linker's own dump.
#ifndef GRADER_TOOLCHAIN_LINK_H
#define GRADER_TOOLCHAIN_LINK_H

#include "grader/base/process.h"
#include "grader/toolchain/toolchain.h"

enum link_runtime { LINK_SIMULATOR, LINK_GPU };

enum link_outcome {
    LINK_DONE,
    LINK_FAILED,
    LINK_UNSUPPORTED, // the program is sound, but uses a part of CUDA that the simulator lacks
};

struct linking {
    struct path program;
    enum link_runtime runtime;
    struct path library_folder;
    struct command command;
    struct process linker;
};

// `inputs` are objects and linker flags. Several links may run at once.
void link_start(struct linking *linking, struct toolchain *toolchain, enum link_runtime runtime,
                const struct command *inputs);
enum link_outcome link_finish(struct linking *linking, struct text *messages);

#endif
