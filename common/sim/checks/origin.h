// An origin tells where a meaningless value came from. Each byte of memory and each lane of a
// register has room for the number of one, so that a finding can tell the value's story.
#ifndef SIM_CHECKS_ORIGIN_H
#define SIM_CHECKS_ORIGIN_H

#include "sim/checks/source.h"
#include "sim/machine/memory.h"

enum {
    SIM_NEVER_WRITTEN = 1, // memory that nothing has loaded yet
    SIM_NEVER_SET,         // a register that nothing has read yet
    SIM_EXCUSED,           // the fault behind this value has been reported
    SIM_FIRST_ORIGIN,
    // When the numbers run out, these two stand for all further values, which then have no story.
    SIM_UNTRACED = 254,
    SIM_UNTRACED_RESULT, // computed from one
    SIM_MAX_ORIGINS,
};

enum sim_origin_kind { SIM_FROM_MEMORY, SIM_FROM_VARIABLE, SIM_FROM_ABSENT_LANE };

struct sim_origin {
    // These make one origin differ from another.
    enum sim_origin_kind kind;
    struct sim_place loaded_at;
    struct sim_place used_at; // if `is_used`
    bool is_used;             // something was computed from it; a copy alone is no fault
    const char *name;         // of the variable, or NULL

    // The first instance in the latest launch that had one.
    uint64_t launch, block;
    uint32_t thread, absent_lane;
    struct sim_region region;
    uint64_t offset;
    unsigned bytes, unwritten_bytes;

    bool is_due; // it has had an effect, and will be reported when the launch ends
    bool is_reported;
};

struct sim_origins {
    struct sim_origin *table; // SIM_MAX_ORIGINS of them, once there are any
    unsigned count;
    unsigned latest; // the lanes of a warp tend to ask for the same one
};

#endif
