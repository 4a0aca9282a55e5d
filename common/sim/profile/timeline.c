#include "sim/profile/timeline.h"

#include <stdlib.h>

#include "base/memory.h"

void sim_timeline_start(struct sim_timeline *timeline, unsigned warps, unsigned registers) {
    *timeline = (struct sim_timeline){.warps = allocate_array(warps, sizeof *timeline->warps),
                                      .warp_count = warps,
                                      .register_count = registers};
    for (unsigned w = 0; w < warps; w++)
        timeline->warps[w].ready = allocate_array(registers, sizeof(struct sim_moment));
}

// A warp issues one instruction a clock at best.
static struct sim_moment end_of_basic_block(const struct sim_warp_timeline *warp) {
    return sim_later(warp->latest_issue,
                     sim_after(warp->basic_block_start, warp->basic_block_slots));
}

struct sim_lifetime sim_timeline_finish(struct sim_timeline *timeline) {
    struct sim_lifetime lifetime = {0};
    for (unsigned w = 0; w < timeline->warp_count; w++) {
        struct sim_moment end = end_of_basic_block(&timeline->warps[w]);
        lifetime.block = sim_later(lifetime.block, end);
        lifetime.warp = sim_moment_sum(lifetime.warp, end, 1.0 / timeline->warp_count);
        free(timeline->warps[w].ready);
    }
    free(timeline->warps);
    timeline->warps = NULL;
    return lifetime;
}

// The few calls that survive optimisation share the kernel's table of registers.
static struct sim_moment *ready_time(const struct sim_timeline *timeline,
                                     const struct sim_warp_timeline *warp, uint32_t row) {
    return &warp->ready[row < timeline->register_count ? row : row % timeline->register_count];
}

// The simulator lets no warp go on until all have arrived, so the first to move frees them all.
static void leave_barrier(struct sim_timeline *timeline) {
    for (unsigned w = 0; w < timeline->warp_count; w++) {
        struct sim_warp_timeline *warp = &timeline->warps[w];
        if (!warp->is_at_barrier) continue;
        warp->is_at_barrier = false;
        warp->basic_block_start = sim_after(timeline->barrier, MODEL_BARRIER_LATENCY);
    }
}

static struct sim_moment earliest_issue(const struct sim_timeline *timeline,
                                        const struct sim_warp_timeline *warp,
                                        const struct ptx_instruction *ptx) {
    struct sim_moment issue = warp->basic_block_start;
    for (unsigned i = 0; i < ptx->input_count; i++)
        if (ptx->inputs[i].bank == PTX_REGISTERS)
            issue = sim_later(issue, *ready_time(timeline, warp, ptx->inputs[i].row));
    if (ptx->flags & PTX_GUARDED)
        issue = sim_later(issue, *ready_time(timeline, warp, ptx->guard.row));
    if (ptx->opcode == PTX_LD && !(ptx->flags & PTX_READ_ONLY))
        issue = sim_later(issue, ptx->space == PTX_SHARED  ? warp->shared_store
                                 : ptx->space == PTX_LOCAL ? warp->local_store
                                                           : warp->global_store);
    return issue;
}

static double fence_latency(const struct ptx_instruction *ptx) {
    return ptx->flags & PTX_BLOCK_SCOPE ? MODEL_L2_LATENCY : MODEL_FENCE_LATENCY;
}

// A store or an atomic that releases to other blocks.
static bool begins_with_fence(const struct ptx_instruction *ptx) {
    return (ptx->opcode == PTX_ST || ptx->opcode == PTX_ATOM) && ptx->flags & PTX_RELEASE &&
           !(ptx->flags & PTX_BLOCK_SCOPE);
}

static void stall(struct sim_warp_timeline *warp, struct sim_moment until) {
    warp->basic_block_start = sim_later(end_of_basic_block(warp), until);
    warp->basic_block_slots = 0;
}

// That the instruction adds to, commits or waits for.
static struct sim_timed_groups *groups_of(struct sim_warp_timeline *warp,
                                          const struct ptx_instruction *ptx) {
    switch (ptx->opcode) {
    case PTX_WGMMA_COMMIT:
    case PTX_WGMMA_WAIT: return &warp->products;
    case PTX_STORE_BULK:
    case PTX_BULK_COMMIT:
    case PTX_BULK_WAIT: return &warp->bulk_stores;
    default: return &warp->copies;
    }
}

// Warps do not run here in the order of time, so each has a queue of its own, and is slowed by the
// others in proportion to what they have asked for.
struct sim_moment sim_timeline_queue(struct sim_timeline *timeline, unsigned number,
                                     const struct ptx_instruction *ptx, enum sim_unit unit,
                                     double clocks) {
    if (clocks <= 0) return (struct sim_moment){0};
    struct sim_warp_timeline *warp = &timeline->warps[number];
    struct sim_queue *queue = &warp->queues[unit];
    double *asked =
        &timeline->asked[unit][unit == SIM_TENSOR_UNIT ? number % MODEL_ISSUE_SLOTS : 0];
    *asked += clocks;
    queue->clocks += clocks;
    double sharers = *asked / queue->clocks;
    if (sharers > timeline->warp_count) sharers = timeline->warp_count;
    struct sim_moment start = sim_later(timeline->issue, queue->free);
    queue->free = sim_after(start, clocks * sharers);
    if (!ptx_has(ptx, PTX_ASYNC_PROXY) && !(ptx->flags & PTX_ASYNC))
        warp->latest_issue = sim_later(warp->latest_issue, start);
    return sim_moment_sum(queue->free, timeline->issue, -1);
}

void sim_timeline_issue(struct sim_timeline *timeline, unsigned number,
                        const struct ptx_instruction *ptx, const struct sim_machine_op *op) {
    struct sim_warp_timeline *warp = &timeline->warps[number];
    if (warp->is_at_barrier && ptx->opcode != PTX_BAR) leave_barrier(timeline);
    if (begins_with_fence(ptx))
        stall(warp, sim_after(end_of_basic_block(warp), fence_latency(ptx)));
    struct sim_moment issue = timeline->issue = earliest_issue(timeline, warp, ptx);
    if (op->tensor_clocks > 0) {
        double clocks = (double)op->tensor_clocks * MODEL_ISSUE_SLOTS;
        sim_timeline_queue(timeline, number, ptx, SIM_TENSOR_UNIT, clocks);
        warp->products.all = warp->queues[SIM_TENSOR_UNIT].free;
        if (ptx->opcode != PTX_WGMMA) issue = sim_after(warp->products.all, -clocks);
    }
    if (op->slots > 0) warp->latest_issue = sim_later(warp->latest_issue, issue);
    warp->basic_block_slots += op->slots;

    float latency = ptx_has(ptx, PTX_SHUFFLES) ? MODEL_SHUFFLE_LATENCY : op->latency;
    for (unsigned i = 0; i < ptx->output_count; i++)
        *ready_time(timeline, warp, ptx->outputs[i].row) = sim_after(issue, latency);
    if (ptx->opcode == PTX_ST && ptx->space == PTX_SHARED) warp->shared_store = issue;
    if (ptx->opcode == PTX_ST && ptx->space == PTX_GLOBAL) warp->global_store = issue;
    if (ptx->opcode == PTX_ST && ptx->space == PTX_LOCAL) warp->local_store = issue;

    if (ptx_has(ptx, PTX_COMMITS_GROUP)) {
        struct sim_timed_groups *groups = groups_of(warp, ptx);
        groups->ends[groups->count++ % COUNT_OF(groups->ends)] = groups->all;
    }

    bool is_jump = ptx_has(ptx, PTX_CONTROL) && op->slots > 0;
    if (!is_jump && ptx->opcode != PTX_BAR && ptx->opcode != PTX_FENCE) return;
    double wait = is_jump                    ? MODEL_BRANCH_LATENCY
                  : ptx->opcode == PTX_FENCE ? fence_latency(ptx)
                                             : 0;
    warp->basic_block_start = sim_after(end_of_basic_block(warp), wait);
    warp->basic_block_slots = 0;
    if (ptx->opcode == PTX_BAR) {
        warp->is_at_barrier = true;
        timeline->barrier = sim_later(timeline->barrier, warp->basic_block_start);
    }
}

void sim_timeline_await_groups(struct sim_timeline *timeline, unsigned number,
                               const struct ptx_instruction *ptx, uint64_t groups_left) {
    struct sim_warp_timeline *warp = &timeline->warps[number];
    const struct sim_timed_groups *groups = groups_of(warp, ptx);
    if (groups_left >= groups->count || groups_left >= COUNT_OF(groups->ends)) return;
    stall(warp, sim_after(groups->ends[(groups->count - 1 - groups_left) % COUNT_OF(groups->ends)],
                          ptx->opcode == PTX_WGMMA_WAIT ? MODEL_WGMMA_LATENCY : 0));
}

// Barriers past the table's end share its last entry.
void sim_timeline_use_mbarrier(struct sim_timeline *timeline, unsigned number,
                               const struct ptx_instruction *ptx, uint64_t address) {
    struct sim_warp_timeline *warp = &timeline->warps[number];
    struct sim_timed_mbarrier *mbarrier = timeline->mbarriers;
    while (mbarrier->address && mbarrier->address != address &&
           mbarrier < &timeline->mbarriers[COUNT_OF(timeline->mbarriers) - 1])
        mbarrier++;
    mbarrier->address = address;
    if (ptx->opcode == PTX_MBARRIER_WAIT) {
        stall(warp, sim_after(mbarrier->arrival, MODEL_BARRIER_LATENCY));
    } else {
        bool brings_copies = ptx->opcode == PTX_COPY_ARRIVE || ptx->opcode == PTX_COPY_BULK;
        mbarrier->arrival = sim_later(mbarrier->arrival,
                                      brings_copies ? warp->copies.all : end_of_basic_block(warp));
    }
}

void sim_timeline_deliver(struct sim_timeline *timeline, unsigned warp,
                          const struct ptx_instruction *ptx, struct sim_moment arrival) {
    if (ptx->flags & PTX_ASYNC) {
        struct sim_timed_groups *groups = groups_of(&timeline->warps[warp], ptx);
        groups->all = sim_later(groups->all, arrival);
    }
    for (unsigned i = 0; i < ptx->output_count; i++) {
        struct sim_moment *ready =
            ready_time(timeline, &timeline->warps[warp], ptx->outputs[i].row);
        *ready = sim_later(*ready, arrival);
    }
}
