#include "sim/profile/counting.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "gpu/rates.h"
#include "sim/engine/bulk_copy.h"
#include "sim/engine/execute.h"

static const struct sim_machine_op *op_of(struct sim_profiler *profiler,
                                          const struct sim_warp *warp,
                                          const struct sim_instruction *instruction) {
    const struct sim_function *function = warp->frame->function;
    for (size_t i = 0; profiler->current.function != function; i++) {
        if (i == profiler->translation_count) {
            profiler->translations = grow(profiler->translations, i, sizeof(struct translation));
            profiler->translations[profiler->translation_count++] = (struct translation){
                function, sim_translate(function->ptx, warp->launch->machine->gpu)};
        }
        profiler->current = profiler->translations[i];
    }
    return &profiler->current.ops[instruction - function->code];
}

static struct sim_cache_use *cache_use_of(const struct sim_warp *warp) {
    return &((struct sim_timeline *)warp->block->observer_data)->warps[warp->number].cache_use;
}

// Lanes may come to it in parts. The four warps of a wgmma share their reading of B.
static void count_product(struct sim_profiler *profiler, const struct sim_warp *warp,
                          const struct ptx_instruction *ptx, const struct sim_machine_op *op,
                          double *counts) {
    enum { LINE_BYTES = 32 };
    double lanes = __builtin_popcount(profiler->lanes), multiply_adds = op->operations * lanes / 2;
    profiler->profile.demand.tensor_clocks += op->tensor_clocks * lanes / SIM_LANES;
    counts[SIM_TENSOR_MULTIPLY_ADDS] += multiply_adds;
    if (ptx->opcode != PTX_WGMMA) return;
    counts[SIM_WGMMA_MULTIPLY_ADDS] += multiply_adds;
    unsigned rows = ptx->matrix.a_registers == 1 ? ptx->matrix.m : 0;
    double bytes = (rows + ptx->matrix.n) * LINE_BYTES * lanes / GPU_WARPGROUP_SIZE;
    profiler->profile.demand.l1_clocks += bytes / SIM_LINE_BYTES;
    serial_of(warp->block)->l1_clocks += bytes / SIM_LINE_BYTES;
}

static unsigned count_different_values(const struct sim_register *values, uint32_t lanes) {
    unsigned count = 0;
    for (; lanes; count++)
        lanes &= ~sim_like_first(values->lane, UINT64_MAX, lanes);
    return count;
}

// Loads can be in flight together only if there are registers for them all.
static unsigned count_trips_together(const struct sim_machine_op *op,
                                     const struct sim_demand *demand) {
    unsigned trips = op->is_unrolled ? MODEL_UNROLLED_TRIPS : 1;
    while (trips > 1 && demand->thread_registers &&
           trips * op->loaded_registers > demand->thread_registers)
        trips--;
    return trips;
}

static void count_instruction(struct sim_profiler *profiler, const struct sim_warp *warp,
                              const struct sim_instruction *instruction, uint32_t lanes) {
    struct sim_demand *demand = &profiler->profile.demand;
    const struct ptx_instruction *ptx = &instruction->ptx;
    const struct sim_machine_op *op = op_of(profiler, warp, instruction);
    double *counts = profiler->by_location[sim_warp_location(warp, instruction)].of;
    bool is_branch = ptx->opcode == PTX_BRA && ptx->flags & PTX_GUARDED;
    struct sim_cache_use *use = cache_use_of(warp);
    if (is_branch) sim_cache_use_branch(use, lanes ? count_trips_together(op, demand) : 1);
    // Between the trips that ptxas has made into one, no branch holds up the loads. A loop with
    // indirect loads was measured to gain little by that.
    if (!is_branch || !use->trips || op->has_indirect_load)
        sim_timeline_issue(warp->block->observer_data, warp->number, ptx, op);
    profiler->is_new_request = true;
    profiler->lanes = lanes;

    int working = __builtin_popcount(is_branch ? warp->lanes : lanes);
    double slots = op->slots + (lanes == warp->lanes ? op->skipped_slots : 0);
    counts[SIM_WARP_INSTRUCTIONS] += slots;
    counts[SIM_THREAD_INSTRUCTIONS] += op->slots * working;
    counts[SIM_OPERATIONS] += op->operations * working;
    struct sim_in_flight *in_flight = in_flight_of(warp->block);
    if (lanes) sim_in_flight_issue(in_flight, warp->number, ptx);
    if (ptx_is_float(ptx->type) && sim_in_flight_any(in_flight, warp->number))
        counts[SIM_OVERLAPPED_OPERATIONS] += op->operations * working;
    demand->slots += slots;
    serial_of(warp->block)->slots += slots;
    demand->pipe_slots[op->pipe] += op->slots;

    if (is_branch) {
        counts[SIM_BRANCHES]++;
        counts[SIM_DIVERGENT_BRANCHES] += lanes && lanes != warp->lanes;
    } else if (ptx_has(ptx, PTX_MULTIPLIES_MATRICES) && lanes) {
        count_product(profiler, warp, ptx, op, counts);
    } else if (ptx_has(ptx, PTX_AWAITS_GROUPS) && lanes) {
        uint64_t groups_left = sim_operand(warp, ptx->inputs[0])->lane[sim_first_lane(lanes)];
        sim_timeline_await_groups(warp->block->observer_data, warp->number, ptx, groups_left);
        if (ptx->opcode == PTX_COPY_WAIT || ptx->opcode == PTX_COPY_WAIT_ALL)
            sim_in_flight_await_copies(in_flight, warp->number, groups_left);
    } else if ((ptx->opcode == PTX_BAR || ptx->opcode == PTX_MBARRIER_ARRIVE) && lanes) {
        counts[SIM_BARRIER_WAITS]++;
        counts[SIM_BLOCK_BARRIER_WAITS] += ptx->opcode == PTX_BAR;
    } else if (ptx_has(ptx, PTX_SHUFFLES) && lanes) {
        counts[SIM_SHUFFLES]++;
        demand->l1_clocks++;
    } else if (ptx->opcode == PTX_MATCH && ptx->mode == PTX_ANY) {
        demand->l1_clocks +=
            MODEL_MATCH_CLOCKS * count_different_values(sim_operand(warp, ptx->inputs[0]), lanes);
    }
}

void sim_see_instruction(void *context, const struct sim_warp *warp,
                         const struct sim_instruction *instruction, uint32_t lanes) {
    struct sim_profiler *profiler = context;
    if (profiler->search.probed) return;
    struct sim_spin *spin = &serial_of(warp->block)->spins[warp->number];
    profiler->is_spin = sim_spin_covers(spin, &instruction->ptx);
    if (!profiler->is_spin) count_instruction(profiler, warp, instruction, lanes);
}

// Returns false for an access that is only part of a wait.
static bool follow_signals(struct sim_profiler *profiler, const struct sim_warp *warp,
                           const struct sim_instruction *instruction,
                           const struct sim_access *access) {
    if (!sim_is_global(access->region->kind)) return !profiler->is_spin;
    const struct sim_timeline *timeline = warp->block->observer_data;
    struct sim_serial_block *block = timeline->serial;
    struct sim_signal signal = sim_signal_of(warp, instruction, access);
    bool repeats =
        sim_spin_repeats(&block->spins[warp->number], &instruction->ptx, access, signal.polls);
    if (profiler->is_spin && !repeats)
        count_instruction(profiler, warp, instruction, access->lanes);
    profiler->is_spin &= repeats;

    struct sim_moment now =
        profiler->is_spin ? timeline->warps[warp->number].latest_issue : timeline->issue;
    if (signal.polls && !repeats) now = sim_after(now, MODEL_L2_LATENCY);
    sim_chains_add(profiler->serial.chains, warp->block->number, &block->member, signal, access,
                   now);
    return !repeats;
}

// Adding the constant 1 has an instruction of its own, which counts the lanes at each address.
static bool is_increment(const struct sim_warp *warp, const struct ptx_instruction *ptx) {
    return ptx->mode == PTX_BY_ADD && !ptx_is_float(ptx->type) &&
           ptx->inputs[1].bank == PTX_CONSTANTS && sim_operand(warp, ptx->inputs[1])->lane[0] == 1;
}

static void keep_if_worst(struct sim_profiler *profiler, uint32_t location,
                          const struct sim_access *access, unsigned bytes, unsigned count,
                          unsigned fewest) {
    if (access->kind == SIM_UPDATE) return;
    bool is_load = access->kind == SIM_READ;
    enum sim_access_class access_class = is_load ? SIM_GLOBAL_LOAD : SIM_GLOBAL_STORE;
    if (access->region->kind == SIM_SHARED)
        access_class = is_load ? SIM_SHARED_LOAD : SIM_SHARED_STORE;
    struct sim_kept_access *worst = &profiler->profile.worst[access_class];
    if (!sim_access_is_worse(count - fewest, access->lanes, worst)) return;
    *worst = (struct sim_kept_access){access->lanes, bytes, count, fewest, {0}};
    memcpy(worst->addresses, access->addresses, sizeof worst->addresses);
    profiler->profile.worst_locations[access_class] = location;
}

// Returns the clocks for which it holds the shared memory.
static double count_shared(struct sim_profiler *profiler, const struct sim_warp *warp,
                           const struct sim_instruction *instruction,
                           const struct sim_access *access, double *counts) {
    const struct ptx_instruction *ptx = &instruction->ptx;
    if (access->kind == SIM_UPDATE) {
        counts[SIM_SHARED_ATOMICS] += __builtin_popcount(access->lanes);
        struct sim_wavefronts wavefronts =
            sim_count_wavefronts(access, access->bytes, is_increment(warp, ptx));
        counts[SIM_BANK_CONFLICTS] += wavefronts.count - wavefronts.fewest;
        return wavefronts.count * (ptx_is_float(ptx->type) ? MODEL_SHARED_FLOAT_ATOMIC_FACTOR : 1);
    }
    unsigned bytes = op_of(profiler, warp, instruction)->shared_bytes;
    if (bytes == 0) return 0;
    struct sim_wavefronts wavefronts = sim_count_wavefronts(access, bytes, true);
    bool is_load = access->kind == SIM_READ;
    counts[is_load ? SIM_SHARED_LOAD_REQUESTS : SIM_SHARED_STORE_REQUESTS] +=
        profiler->is_new_request;
    counts[is_load ? SIM_SHARED_LOAD_WAVEFRONTS : SIM_SHARED_STORE_WAVEFRONTS] += wavefronts.count;
    counts[SIM_BANK_CONFLICTS] += wavefronts.count - wavefronts.fewest;
    keep_if_worst(profiler, sim_warp_location(warp, instruction), access, bytes, wavefronts.count,
                  wavefronts.fewest);
    return wavefronts.count;
}

static void count_global(const struct sim_profiler *profiler, const struct sim_access *access,
                         const struct sim_sectors *sectors, double *counts) {
    unsigned lanes = __builtin_popcount(access->lanes);
    if (access->kind == SIM_UPDATE) {
        counts[SIM_GLOBAL_ATOMICS] += lanes;
        return;
    }
    bool is_load = access->kind == SIM_READ;
    counts[is_load ? SIM_GLOBAL_LOAD_REQUESTS : SIM_GLOBAL_STORE_REQUESTS] +=
        profiler->is_new_request;
    counts[is_load ? SIM_GLOBAL_LOAD_SECTORS : SIM_GLOBAL_STORE_SECTORS] += sectors->count;
    counts[is_load ? SIM_GLOBAL_LOAD_FEWEST_SECTORS : SIM_GLOBAL_STORE_FEWEST_SECTORS] +=
        sectors->fewest;
    counts[is_load ? SIM_GLOBAL_LOAD_BYTES : SIM_GLOBAL_STORE_BYTES] += lanes * access->bytes;
}

// Lanes that load one and the same value leave no gap.
static bool is_strided(const struct sim_access *access) {
    uint64_t previous = access->addresses[sim_first_lane(access->lanes)];
    for (uint32_t rest = access->lanes; rest; rest &= rest - 1) {
        uint64_t address = access->addresses[sim_first_lane(rest)];
        if (address > previous + access->bytes || previous > address + access->bytes) return true;
        previous = address;
    }
    return false;
}

static void count_load(const struct sim_profiler *profiler, const struct sim_warp *warp,
                       const struct ptx_instruction *ptx, const struct sim_access *access,
                       double *counts) {
    unsigned lanes = __builtin_popcount(access->lanes);
    unsigned elements = ptx_has(ptx, PTX_HAS_MATRIX) ? access->bytes / 4 : ptx->elements;
    counts[SIM_LOAD_STEPS] += profiler->is_new_request * elements;
    counts[SIM_LOAD_LANES] += lanes * elements;
    if (ptx->opcode == PTX_LDMATRIX) counts[SIM_LDMATRIX_BYTES] += lanes * access->bytes;
    if (ptx->opcode == PTX_COPY) counts[SIM_ASYNC_COPY_BYTES] += lanes * access->bytes;
    counts[SIM_STRIDED_LOADS] += profiler->is_new_request && is_strided(access);
    if (access->region->kind == SIM_SHARED) {
        counts[SIM_SHARED_LOAD_BYTES] += lanes * access->bytes;
        return;
    }
    if (access->bytes >= 16 && ptx->opcode != PTX_WMMA_LOAD)
        counts[SIM_GLOBAL_VECTOR_LOAD_BYTES] += lanes * access->bytes;
    sim_in_flight_load(in_flight_of(warp->block), warp->number, ptx);
}

static void use_mbarrier(const struct sim_warp *warp, const struct ptx_instruction *ptx,
                         uint64_t address) {
    sim_timeline_use_mbarrier(warp->block->observer_data, warp->number, ptx, address);
    sim_in_flight_use_mbarrier(in_flight_of(warp->block), warp->number, ptx, address);
}

static void count_bulk_copy(const struct sim_profiler *profiler, const struct sim_warp *warp,
                            const struct ptx_instruction *ptx, const struct sim_access *access,
                            double *counts) {
    bool loads = ptx->opcode == PTX_COPY_BULK;
    counts[loads ? SIM_BULK_LOAD_BYTES : SIM_BULK_STORE_BYTES] +=
        __builtin_popcount(access->lanes) * access->bytes;
    if (loads)
        use_mbarrier(warp, ptx, sim_bulk_copy_mbarrier(warp, ptx, sim_first_lane(profiler->lanes)));
}

// Returns the clocks for which they hold L1.
// wmma takes each 8 x 8 square of a factor in a load of its own. Where cp.async feeds tensor cores,
// its lines pass L1 as they are written to shared memory, and that is counted already.
static double count_lines(struct sim_profiler *profiler, const struct ptx_instruction *ptx,
                          const struct sim_access *access, const struct sim_sectors *sectors) {
    unsigned lines = sectors->lines;
    if (ptx->opcode == PTX_LD) return sim_l1_load_clocks(access, sectors);
    if (ptx->opcode == PTX_WMMA_LOAD && ptx->matrix.fragment != PTX_SUMS) {
        profiler->profile.demand.fragment_clocks += lines * MODEL_WMMA_LOAD_FACTOR;
        return lines * MODEL_WMMA_LOAD_FACTOR;
    }
    return ptx->opcode == PTX_COPY && profiler->profile.kernel->uses_tensor_cores ? 0 : lines;
}

void sim_see_access(void *context, const struct sim_warp *warp,
                    const struct sim_instruction *instruction, const struct sim_access *access) {
    struct sim_profiler *profiler = context;
    if (profiler->search.probed) sim_hot_spot_note(&profiler->search, access);
    if (profiler->search.probed || !follow_signals(profiler, warp, instruction, access)) return;
    struct sim_timeline *timeline = warp->block->observer_data;
    double *counts = profiler->by_location[sim_warp_location(warp, instruction)].of;
    enum sim_region_kind kind = access->region->kind;
    struct sim_moment arrival = sim_after(timeline->issue, MODEL_L1_LATENCY);
    double l1_clocks = 0, earlier_l2_bytes = sim_traffic_l2_bytes(profiler->traffic);
    if (ptx_has(&instruction->ptx, PTX_USES_MBARRIER)) {
        use_mbarrier(warp, &instruction->ptx, access->addresses[sim_first_lane(access->lanes)]);
        return;
    }
    if (access->kind == SIM_READ && (sim_is_global(kind) || kind == SIM_SHARED))
        count_load(profiler, warp, &instruction->ptx, access, counts);
    if (kind == SIM_SHARED) {
        l1_clocks = count_shared(profiler, warp, instruction, access, counts);
        arrival = sim_after(timeline->issue, MODEL_SHARED_LATENCY + 2 * l1_clocks);
    } else if (kind == SIM_LOCAL) {
        counts[SIM_LOCAL_REQUESTS] += profiler->is_new_request;
        struct sim_local_access cost = sim_cost_local_access(access, profiler->room);
        l1_clocks = cost.l1_clocks;
        arrival = sim_after(timeline->issue, cost.latency);
        profiler->local.l2_bytes += cost.l2_bytes;
        profiler->local.dram_bytes += cost.dram_bytes;
        profiler->local.partial_sectors += cost.partial_sectors;
    } else if (sim_is_global(kind)) {
        struct sim_sectors sectors;
        sim_find_sectors(access, &sectors);
        count_global(profiler, access, &sectors, counts);
        keep_if_worst(profiler, sim_warp_location(warp, instruction), access, access->bytes,
                      sectors.count, sectors.fewest);
        l1_clocks = count_lines(profiler, &instruction->ptx, access, &sectors);
        struct sim_requester from = {warp->block->number, warp->number, cache_use_of(warp)};
        arrival = sim_traffic_add(profiler->traffic, &from, &instruction->ptx, access, &sectors,
                                  timeline->issue);
    }
    profiler->profile.demand.l1_clocks += l1_clocks;
    timeline->serial->l1_clocks += l1_clocks;
    if (profiler->profile.kernel->uses_tensor_cores) {
        double l2_bytes = sim_traffic_l2_bytes(profiler->traffic) - earlier_l2_bytes;
        struct sim_moment delay =
            sim_timeline_queue(timeline, warp->number, &instruction->ptx,
                               kind == SIM_SHARED ? SIM_SHARED_UNIT : SIM_GLOBAL_UNIT,
                               fmax(l1_clocks, l2_bytes / MODEL_L2_BYTES));
        arrival = sim_moment_sum(arrival, sim_after(delay, l2_bytes ? MODEL_BURST_LATENCY : 0), 1);
    }
    sim_timeline_deliver(timeline, warp->number, &instruction->ptx, arrival);
    // Each part of a tile or of a bulk copy is a request of its own.
    profiler->is_new_request = ptx_has(&instruction->ptx, PTX_HAS_MATRIX | PTX_ASYNC_PROXY);
    if (ptx_has(&instruction->ptx, PTX_ASYNC_PROXY))
        count_bulk_copy(profiler, warp, &instruction->ptx, access, counts);
}
