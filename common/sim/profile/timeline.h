// How long a block would take with the GPU to itself: the longest chain of instructions that wait
// for each other. Between two branches, ptxas orders instructions as their inputs allow, so only
// true dependences count there. A branch waits for all before it, and a barrier for all warps.
#ifndef SIM_PROFILE_TIMELINE_H
#define SIM_PROFILE_TIMELINE_H

#include "gpu/rates.h"
#include "sim/profile/eviction.h"
#include "sim/profile/machine_code.h"

// Whether a miss in L1 finds its data in L2 shows only once the whole launch has been seen. So
// every time is kept twice, in clocks: as if all misses went to L2, and as if all went to DRAM.
struct sim_moment {
    double near, far;
};

// When asynchronous work ends: all of it so far, and that up to each of the latest commits.
struct sim_timed_groups {
    struct sim_moment all, ends[8];
    unsigned count;
};

// A kernel that feeds tensor cores has few warps, and each asks for much at once. So there it also
// counts that a warp's requests queue up: for its scheduler's tensor core, shared and global
// memory.
enum sim_unit { SIM_TENSOR_UNIT, SIM_SHARED_UNIT, SIM_GLOBAL_UNIT, SIM_UNIT_COUNT };

struct sim_queue {
    struct sim_moment free;
    double clocks; // that the warp has asked for so far
};

struct sim_warp_timeline {
    struct sim_moment basic_block_start; // nothing after the last branch can be issued before this
    struct sim_moment latest_issue;
    struct sim_moment global_store, shared_store, local_store; // a load may not pass these
    struct sim_timed_groups copies, bulk_stores, products;
    struct sim_queue queues[SIM_UNIT_COUNT];
    struct sim_cache_use cache_use; // the profiler's
    float basic_block_slots;
    bool is_at_barrier;
    struct sim_moment *ready; // for each register
};

struct sim_timeline {
    struct sim_warp_timeline *warps;
    unsigned warp_count, register_count;
    struct sim_serial_block *serial; // the profiler's
    struct sim_timed_mbarrier {
        uint64_t address;
        struct sim_moment arrival; // the latest
    } mbarriers[32];
    double asked[SIM_UNIT_COUNT][MODEL_ISSUE_SLOTS]; // clocks; tensor cores are one to a scheduler
    struct sim_moment barrier;                       // the latest arrival
    struct sim_moment issue;                         // of the instruction in hand
    struct sim_in_flight *in_flight; // the profiler keeps it here, with the rest of a block's state
};

void sim_timeline_start(struct sim_timeline *timeline, unsigned warps, unsigned registers);

// When the last warp was done, and when a warp was done on average.
struct sim_lifetime {
    struct sim_moment block, warp;
};
struct sim_lifetime sim_timeline_finish(struct sim_timeline *timeline);

void sim_timeline_issue(struct sim_timeline *timeline, unsigned warp,
                        const struct ptx_instruction *ptx, const struct sim_machine_op *op);

// The results of the instruction in hand come from memory, and are not there before `arrival`.
void sim_timeline_deliver(struct sim_timeline *timeline, unsigned warp,
                          const struct ptx_instruction *ptx, struct sim_moment arrival);

// The instruction in hand holds a unit for some clocks. Returns how long after its issue that ends.
struct sim_moment sim_timeline_queue(struct sim_timeline *timeline, unsigned warp,
                                     const struct ptx_instruction *ptx, enum sim_unit unit,
                                     double clocks);

// The instruction in hand uses the mbarrier at that address.
void sim_timeline_use_mbarrier(struct sim_timeline *timeline, unsigned warp,
                               const struct ptx_instruction *ptx, uint64_t address);

// It lets the latest `groups_left` groups of its kind run on, and waits for the others.
void sim_timeline_await_groups(struct sim_timeline *timeline, unsigned warp,
                               const struct ptx_instruction *ptx, uint64_t groups_left);

static inline struct sim_moment sim_later(struct sim_moment a, struct sim_moment b) {
    return (struct sim_moment){a.near > b.near ? a.near : b.near, a.far > b.far ? a.far : b.far};
}

static inline struct sim_moment sim_after(struct sim_moment moment, double clocks) {
    return (struct sim_moment){moment.near + clocks, moment.far + clocks};
}

static inline struct sim_moment sim_moment_sum(struct sim_moment a, struct sim_moment b,
                                               double weight) {
    return (struct sim_moment){a.near + weight * b.near, a.far + weight * b.far};
}

// `missed_share` of the loads that miss L1 miss L2 too.
static inline double sim_clocks_of(struct sim_moment moment, double missed_share) {
    return moment.near + missed_share * (moment.far - moment.near);
}

#endif
