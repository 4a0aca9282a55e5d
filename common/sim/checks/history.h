// Who has touched each part of memory in this launch, for the race check. A page's tables are made
// only when it is first read or written, with one entry for each element of the size in use there.
#ifndef SIM_CHECKS_HISTORY_H
#define SIM_CHECKS_HISTORY_H

#include "sim/machine/memory.h"
#include "sim/machine/register.h"

enum sim_strength {
    SIM_PLAIN,
    SIM_VOLATILE,
    SIM_ATOMIC, // also a volatile load that watches a flag
    SIM_COMPARE_AND_SWAP,
};

enum { SIM_PLACE_BITS = 19 };

// One access by one thread.
struct sim_record {
    uint32_t time; // 0 in an empty record; see checks/order.h
    uint32_t block;
    union {
        uint32_t details; // all of the fields below
        struct {
            uint32_t thread : 10;
            uint32_t strength : 2;
            // Several threads may store one value. On a write, this says that they did. On a read,
            // it says that the reader had stored the value, or seen its own warp do so.
            uint32_t is_joint : 1;
            uint32_t place : SIM_PLACE_BITS;
        };
    };
};

// Besides the latest access we keep one that is not ordered with it. Whoever comes next may be
// ordered after one of the two, but seldom after both.
enum sim_table { SIM_LATEST_WRITE, SIM_OTHER_WRITE, SIM_LATEST_READ, SIM_OTHER_READ, SIM_TABLES };

// One warp's read of a page, which has not been entered in the tables yet.
struct sim_pending_read {
    struct sim_record record; // all but its thread
    uint32_t barrier_time;
    uint32_t lanes;
    uint16_t first_thread, bytes;
    uint16_t offsets[SIM_LANES];
};

struct sim_history_page {
    unsigned shift; // an entry stands for 1 << shift bytes
    size_t bytes;
    struct sim_record *tables[SIM_TABLES]; // each may be NULL
    uint32_t *joint_lanes; // of the latest writer's warp, those that stored the same value
    uint32_t latest_write_time;
    struct sim_pending_read *pending; // oldest first
    uint32_t pending_count, pending_capacity;
    const struct sim_region *region; // gone if `owner` is NULL
    struct sim_history_page **owner, *next;
};

struct sim_history {
    struct sim_history_page *pages;
};

// The page that holds an offset, with entries of at most `access_bytes`.
struct sim_history_page *sim_history_page(struct sim_history *history, struct sim_region *region,
                                          uint64_t offset, unsigned access_bytes);

struct sim_record *sim_history_table(struct sim_history_page *page, enum sim_table table);
uint32_t *sim_history_joint_lanes(struct sim_history_page *page);

// Room for one more, which the caller fills in.
struct sim_pending_read *sim_history_add_pending(struct sim_history_page *page);

// For a region that is freed in the middle of a launch.
void sim_history_detach(struct sim_region *region);

void sim_history_forget(struct sim_history *history);

#endif
