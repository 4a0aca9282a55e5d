// A warp is 32 threads, or lanes. A set of lanes is a 32-bit mask, and a register has a value for
// each lane.
#ifndef SIM_MACHINE_REGISTER_H
#define SIM_MACHINE_REGISTER_H

#include <stdalign.h>
#include <stdint.h>

enum { SIM_LANES = 32 };
#define SIM_ALL_LANES UINT32_MAX

#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (uint32_t lane##_left = (lanes), lane; /* NOLINT(bugprone-macro-parentheses) */            \
         lane##_left && ((lane) = __builtin_ctz(lane##_left), 1); lane##_left &= lane##_left - 1)

static inline unsigned sim_first_lane(uint32_t lanes) {
    return __builtin_ctz(lanes);
}

// Says that a lane's value is meaningless, such as one loaded from memory that was never written.
struct sim_mark {
    uint8_t bytes;  // one bit for each byte that is affected
    uint8_t origin; // see checks/origin.h
};

// A narrow value sits in the low bits, and the bits above may hold anything. A predicate is 0 or 1.
struct sim_register {
    alignas(32) uint64_t lane[SIM_LANES];
    uint32_t marked; // the lanes whose entry in `marks` counts
    struct sim_mark marks[SIM_LANES];
};

static inline struct sim_mark sim_get_mark(const struct sim_register *source, unsigned lane) {
    return source->marked >> lane & 1 ? source->marks[lane] : (struct sim_mark){0};
}

static inline void sim_set_mark(struct sim_register *target, unsigned lane, struct sim_mark mark) {
    target->marks[lane] = mark;
    target->marked = (target->marked & ~(1U << lane)) | (uint32_t)(mark.bytes != 0) << lane;
}

#endif
