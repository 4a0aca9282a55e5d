// The simulated card while it runs a kernel: a launch has blocks, a block has warps, and each lane
// of a warp is at some instruction in some stack frame.
#ifndef SIM_MACHINE_MACHINE_H
#define SIM_MACHINE_MACHINE_H

#include "sim/checks/early_use.h"
#include "sim/checks/history.h"
#include "sim/checks/host_sizes.h"
#include "sim/checks/order.h"
#include "sim/checks/origin.h"
#include "sim/checks/report.h"
#include "sim/machine/card.h"
#include "sim/machine/observer.h"

struct sim_machine {
    struct sim_memory memory;
    struct sim_reports reports;
    struct sim_origins origins;
    struct sim_early_use early_use;
    struct sim_host_blocks host_blocks;
    const struct sim_observer *observer; // or NULL
    unsigned multiprocessors;
    uint64_t sample_budget; // warp instructions to spend on a sample of each launch; 0 runs it all
    struct sim_work work;
    uint64_t launch_count;
    uint64_t executed;      // warp instructions, in the launches that have ended
    uint64_t block_budget;  // warp instructions that may pass with no block finishing
    uint64_t launch_budget; // warp instructions in one launch
    char *printed;          // by kernels, and not yet passed on to standard output
    size_t printed_bytes;
};

// More than the multiprocessors hold, so that what works on a larger card works here.
static inline uint64_t sim_most_blocks_under_way(const struct sim_machine *machine) {
    return 2ULL * machine->multiprocessors * SIM_BLOCKS_PER_MULTIPROCESSOR;
}

// What a real card would have said about a launch.
enum sim_outcome {
    SIM_COMPLETED,
    SIM_ILLEGAL_ADDRESS,
    SIM_MISALIGNED_ADDRESS,
    SIM_ASSERTION_FAILED,
    SIM_TRAPPED,
};

struct sim_dimensions {
    uint32_t x, y, z;
};

static inline uint64_t sim_volume(struct sim_dimensions size) {
    return (uint64_t)size.x * size.y * size.z;
}

static inline struct sim_dimensions sim_coordinates(uint64_t number, struct sim_dimensions size) {
    return (struct sim_dimensions){number % size.x, number / size.x % size.y,
                                   number / size.x / size.y};
}

struct sim_launch {
    struct sim_machine *machine;
    const struct sim_kernel *kernel;
    struct sim_dimensions grid, block;
    uint64_t dynamic_shared_bytes;
    struct sim_region arguments;
    struct sim_trace site;   // where the host code launches it
    uint64_t grid_workspace; // where grid.sync() counts, in a cooperative launch

    enum sim_outcome outcome;
    bool is_stopped;
    bool signals_host;   // see checks/early_use.h
    uint64_t executed;   // warp instructions
    uint64_t deadline;   // the value of `executed` at which the launch counts as a hang
    uint64_t idle_polls; // since memory last changed
    struct sim_launch_order order;
    struct sim_history history;
};

// One call of a function, by the lanes that made it together.
struct sim_frame {
    struct sim_function *function;
    struct sim_frame *caller; // NULL for the kernel; in a spare frame, the next spare one
    uint32_t return_pc;
    uint32_t depth;
    uint32_t lanes;       // that have not returned yet
    uint32_t blame;       // the nearest call in the user's code
    uint32_t result_fate; // the PTX_RESULT_ flags of what it returns
    uint64_t path;        // a hash of the calls that led here
    uint8_t *local_data, *local_origins;
    struct sim_register registers[];
};

struct sim_position {
    struct sim_frame *frame;
    uint32_t pc;
};

struct sim_warp {
    struct sim_launch *launch;
    struct sim_block *block;
    uint32_t number; // within its block

    // The lanes that are running now, and where.
    uint32_t lanes;
    struct sim_frame *frame;
    uint32_t pc;
    uint32_t stop; // the next pc at which other lanes stand
    struct sim_register *banks[PTX_BANK_COUNT];

    // The other lanes.
    struct sim_position parked[SIM_LANES];
    uint32_t together;            // were parked last, all at one position
    uint32_t live;                // have not exited
    uint32_t at_barrier;          // wait for their block
    uint32_t at_meeting;          // wait for other lanes, at a shuffle or the like
    uint32_t yielded;             // were looping, and let the others have a turn
    uint32_t partners[SIM_LANES]; // the mask that each lane at a meeting gave

    uint32_t turns;  // round loops, since it last yielded
    bool has_polled; // looked at a flag, in this turn of a loop
    bool has_changed_memory;
    uint64_t polled[SIM_LANES]; // the address of that flag
    uint64_t bytes_read[SIM_LANES];
    struct sim_warp_order order;
    struct sim_register specials[PTX_SPECIAL_COUNT];
};

struct sim_barrier {
    uint32_t arrived[SIM_MAX_WARPS], waiting[SIM_MAX_WARPS]; // bar.arrive does not wait
    bool is_counting;
    uint32_t arrived_count, true_count;
    uint32_t expected; // threads, or 0 for the whole block
    // The first thread to arrive.
    uint64_t site;
    uint32_t place, thread;
};

struct sim_block {
    uint64_t number;
    uint32_t live_threads;
    bool is_polling;                // one of its warps may be waiting for another block
    bool has_signalled, is_resting; // to other blocks; and has stopped there, see launch.c
    struct sim_warp *warps;
    uint32_t warp_count;
    struct sim_region *shared;
    size_t shared_count;
    struct sim_barrier barriers[SIM_BARRIERS];
    struct sim_block_order order;
    void *observers_own;
};

// Runs a kernel to its end. Fill in the launch's fields up to `grid_workspace` first.
void sim_launch_run(struct sim_launch *launch);

// Passes on what kernels have printed.
void sim_flush_printed(struct sim_machine *machine);

static inline struct sim_register *sim_operand(const struct sim_warp *warp,
                                               struct ptx_operand operand) {
    return &warp->banks[operand.bank][operand.row];
}

static inline uint32_t sim_thread_number(const struct sim_warp *warp, unsigned lane) {
    return warp->number * SIM_LANES + lane;
}

// The line to blame for an instruction, as an index into the program's places.
static inline uint32_t sim_frame_place(const struct sim_frame *frame,
                                       const struct sim_instruction *instruction) {
    if (instruction->blame) return instruction->blame;
    return frame->blame ? frame->blame : instruction->ptx.place;
}

static inline uint32_t sim_warp_place(const struct sim_warp *warp,
                                      const struct sim_instruction *instruction) {
    return sim_frame_place(warp->frame, instruction);
}

// What becomes of an instruction's result, here and in the callers: PTX_RESULT_ flags.
static inline uint32_t sim_result_fate(const struct sim_warp *warp,
                                       const struct sim_instruction *instruction) {
    uint32_t flags = instruction->ptx.flags;
    return (flags & (PTX_RESULT_USED | PTX_RESULT_TESTED)) |
           (flags & PTX_RESULT_RETURNED ? warp->frame->result_fate : 0);
}

#endif
