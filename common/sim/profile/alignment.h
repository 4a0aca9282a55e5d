// What a compiler can prove about the low bits of each register. ptxas merges neighbouring shared
// accesses only where it can prove their alignment, however the addresses turn out at run time.
#ifndef SIM_PROFILE_ALIGNMENT_H
#define SIM_PROFILE_ALIGNMENT_H

#include "sim/ptx/module.h"

// The lowest `known` bits are always those of `value`.
struct sim_known_bits {
    uint8_t known, value;
    bool is_set;
};

// One entry for each register. The caller frees them.
struct sim_known_bits *sim_find_known_bits(const struct ptx_function *function);

struct sim_known_bits sim_known_bits_of(const struct ptx_function *function,
                                        const struct sim_known_bits *registers,
                                        struct ptx_operand operand);

#endif
