// Is one access certain to come before another, on any card and under any schedule?
//
// A launch has one clock, which ticks whenever threads synchronise, and each access is stamped with
// it. An access comes before what a thread does now if:
//   - it is that thread's own;
//   - it is from the same block, and older than the block's latest barrier;
//   - it is from the same warp, and older than a __syncwarp() that both lanes took part in; or
//   - it was published, by a fence and then an atomic or volatile store, and the thread has since
//     seen an atomic or volatile store that is at least as new.
// The last rule does not ask whether that was the same store. So it costs one number a thread, in
// place of one for each pair, and can miss a race but not invent one.
#ifndef SIM_CHECKS_ORDER_H
#define SIM_CHECKS_ORDER_H

#include "sim/checks/history.h"
#include "sim/machine/register.h"

struct sim_warp;
struct sim_block;

struct sim_launch_order {
    uint32_t clock;
    struct sim_fences **fences; // for each block, NULL or a list for each of its warps
    size_t block_count;
    uint32_t warps_per_block;
};

struct sim_block_order {
    uint32_t barrier_time;
    uint32_t unpublished_fences;
    bool has_acquired; // since the latest barrier
};

// When each lane last met each other lane.
struct sim_meetings {
    uint32_t everyone;
    uint32_t latest;
    uint32_t pairs[SIM_LANES][SIM_LANES];
};

struct sim_warp_order {
    struct sim_meetings synced; // at __syncwarp()
    // At a shuffle or vote too. Those do not flush writes, but a read before one is over.
    struct sim_meetings met;
    uint32_t acquired[SIM_LANES]; // the time of the newest store that a lane has seen
};

// If the clock runs out, accesses can no longer be told apart, and races go unreported.
#define SIM_END_OF_TIME UINT32_MAX

void sim_order_start_block(struct sim_block *block);
void sim_order_barrier(struct sim_block *block);
void sim_order_meeting(struct sim_warp *warp, uint32_t lanes, bool orders_writes);
void sim_order_fence(struct sim_warp *warp, uint32_t lanes, bool is_block_scope);

// For an atomic or volatile store. Returns the time to stamp it with.
uint32_t sim_order_publish(struct sim_warp *warp);

// For an atomic or volatile load that sees the store with this stamp.
void sim_order_acquire(struct sim_warp *warp, unsigned lane, uint32_t time);

bool sim_is_ordered(const struct sim_warp *warp, unsigned lane, struct sim_record earlier,
                    bool is_write);

void sim_order_forget(struct sim_launch_order *order);

#endif
