// Values that were never written. They are marked, and the marks follow them through registers and
// memory. Copying such a value is no fault, nor is computing with it and dropping the result. It
// is one when the value decides a branch or an address, or a result reaches global memory. The
// finding then points to the first computation, with a note at the load.
#ifndef SIM_CHECKS_UNINITIALIZED_H
#define SIM_CHECKS_UNINITIALIZED_H

#include "sim/machine/machine.h"

struct sim_mark sim_mark_of_load(struct sim_warp *warp, const struct sim_instruction *instruction,
                                 const struct sim_access *access, unsigned lane, unsigned element);

// For a shuffle from a lane that does not take part.
struct sim_mark sim_mark_of_absent_lane(struct sim_warp *warp, unsigned lane, unsigned absent);

// Moves the mark of a value that has just been stored into memory.
void sim_store_mark(struct sim_warp *warp, const struct sim_instruction *instruction,
                    const struct sim_access *access, unsigned lane, unsigned element);

// Marks the results of an arithmetic instruction. Call it before they are written. (marks.c)
void sim_pass_marks(struct sim_warp *warp, const struct sim_instruction *instruction,
                    uint32_t lanes);

// The mark of one lane of an operand. This gives a register that was never set its origin.
struct sim_mark sim_read_mark(struct sim_warp *warp, const struct sim_instruction *instruction,
                              struct ptx_operand operand, unsigned lane);

// The origin of what an instruction computes from a marked value.
uint8_t sim_origin_of_result(struct sim_warp *warp, const struct sim_instruction *instruction,
                             uint8_t origin);

// A marked value has an effect.
void sim_use_mark(struct sim_warp *warp, const struct sim_instruction *instruction,
                  struct sim_mark mark);

// An operand has an effect. Returns the lanes in which it is marked.
static inline uint32_t sim_check_use(struct sim_warp *warp,
                                     const struct sim_instruction *instruction,
                                     struct ptx_operand operand, uint32_t lanes) {
    uint32_t marked = sim_operand(warp, operand)->marked & lanes;
    FOR_EACH_LANE (lane, marked) {
        sim_use_mark(warp, instruction, sim_read_mark(warp, instruction, operand, lane));
    }
    return marked;
}

// Findings wait for the end of the launch. A read that came too early looks at first like a read of
// something never written, and only later turns out to be a race.
void sim_report_uninitialized(struct sim_launch *launch);

#endif
