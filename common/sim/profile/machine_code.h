// PTX is not machine code. This module says what ptxas makes of each instruction: how many issue
// slots, on which pipe, and whether it is merged into a neighbour or turned into a predicate.
#ifndef SIM_PROFILE_MACHINE_CODE_H
#define SIM_PROFILE_MACHINE_CODE_H

#include "gpu/model.h"
#include "sim/ptx/module.h"

// The units of a multiprocessor that may be narrower than its four issue slots.
enum sim_pipe {
    SIM_ANY_PIPE,
    SIM_LOGIC_PIPE,
    SIM_FLOAT_PIPE,
    SIM_DOUBLE_PIPE,
    SIM_MULTIPLY_PIPE,
    SIM_SPECIAL_PIPE,
    SIM_PIPE_COUNT
};

struct sim_machine_op {
    float slots;   // machine instructions, on average
    float latency; // clocks until its result is ready, not counting memory
    enum sim_pipe pipe;
    float tensor_clocks;  // for which it holds all of a multiprocessor's tensor cores
    uint16_t operations;  // of arithmetic, for each lane
    uint8_t shared_bytes; // of the shared access after merging; 0 if an earlier one has taken it in
    bool is_predicate;    // a branch so short that what it skips is issued all the same
    float skipped_slots;  // by such a branch
    bool is_unrolled;     // the branch that repeats a loop; see unrolling.h
    bool has_indirect_load;    // in that loop
    unsigned loaded_registers; // in one trip of that loop
};

// One entry for each instruction. The caller frees them.
struct sim_machine_op *sim_translate(const struct ptx_function *function,
                                     const struct gpu_model *gpu);

#endif
