#include "views/facts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "gpu/rates.h"
#include "views/measured.h"
#include "views/words.h"

// An access is called wasteful from this many times its least cost, and a line from this few lanes.
static const double WASTEFUL = 1.5, FEW_LANES = 20;

double view_occupancy(const struct view_run_launch *launch) {
    double warps = ceil((double)launch->demand.block_threads / SIM_LANES);
    return 100.0 * launch->estimate.resident_blocks * warps * SIM_LANES /
           launch->model->resident_threads;
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

double view_active_lanes(const struct sim_counts *counts) {
    return ratio(counts->of[SIM_THREAD_INSTRUCTIONS], counts->of[SIM_WARP_INSTRUCTIONS]);
}

// Index arithmetic, which every lane does, can hide divergence from the average over all
// instructions. Loads show it.
static double lanes_in_a_load(const struct sim_counts *counts) {
    return ratio(counts->of[SIM_LOAD_LANES], counts->of[SIM_LOAD_STEPS]);
}

static bool loads_with_few_lanes(const struct sim_counts *counts) {
    return counts->of[SIM_LOAD_STEPS] > 0 && lanes_in_a_load(counts) < FEW_LANES;
}

double view_cost_of(const struct sim_counts *counts) {
    const double *of = counts->of;
    return of[SIM_WARP_INSTRUCTIONS] / MODEL_ISSUE_SLOTS + of[SIM_GLOBAL_LOAD_SECTORS] +
           of[SIM_GLOBAL_STORE_SECTORS] + of[SIM_SHARED_LOAD_WAVEFRONTS] +
           of[SIM_SHARED_STORE_WAVEFRONTS] + of[SIM_GLOBAL_ATOMICS];
}

// The counters of global loads, or of global stores.
struct global_counters {
    enum sim_counter requests, sectors, fewest;
};
static const struct global_counters LOADS = {SIM_GLOBAL_LOAD_REQUESTS, SIM_GLOBAL_LOAD_SECTORS,
                                             SIM_GLOBAL_LOAD_FEWEST_SECTORS};
static const struct global_counters STORES = {SIM_GLOBAL_STORE_REQUESTS, SIM_GLOBAL_STORE_SECTORS,
                                              SIM_GLOBAL_STORE_FEWEST_SECTORS};

struct global_counts {
    double requests, sectors, fewest;
};

static struct global_counts global_counts(const struct sim_counts *counts,
                                          struct global_counters which) {
    return (struct global_counts){counts->of[which.requests], counts->of[which.sectors],
                                  counts->of[which.fewest]};
}

static bool is_scattered(struct global_counts global) {
    return global.sectors > 0 && global.sectors >= WASTEFUL * global.fewest;
}

static double wavefronts_of(const struct sim_counts *counts) {
    return counts->of[SIM_SHARED_LOAD_WAVEFRONTS] + counts->of[SIM_SHARED_STORE_WAVEFRONTS];
}

static bool has_conflicts(const struct sim_counts *counts) {
    double conflicts = counts->of[SIM_BANK_CONFLICTS], all = wavefronts_of(counts);
    return conflicts > 0 && all >= WASTEFUL * (all - conflicts);
}

struct phrase view_format_waste(const struct sim_counts *counts) {
    const double *of = counts->of;
    struct global_counts loads = global_counts(counts, LOADS);
    struct global_counts stores = global_counts(counts, STORES);
    bool stores_are_worse = stores.sectors - stores.fewest > loads.sectors - loads.fewest;
    struct global_counts worse = stores_are_worse ? stores : loads;
    if (is_scattered(worse))
        return phrase_of("%.1f sectors per %s where %.1f would do", worse.sectors / worse.requests,
                         stores_are_worse ? "store" : "load", worse.fewest / worse.requests);
    double requests = of[SIM_SHARED_LOAD_REQUESTS] + of[SIM_SHARED_STORE_REQUESTS];
    if (has_conflicts(counts))
        return phrase_of("bank conflicts: %.1f wavefronts per access where %.1f would do",
                         wavefronts_of(counts) / requests,
                         (wavefronts_of(counts) - of[SIM_BANK_CONFLICTS]) / requests);
    if (loads_with_few_lanes(counts))
        return phrase_of("%.1f of 32 lanes active in a load", lanes_in_a_load(counts));
    if (of[SIM_DIVERGENT_BRANCHES] > 0 && view_active_lanes(counts) < FEW_LANES)
        return phrase_of("%.1f of 32 lanes active", view_active_lanes(counts));
    return (struct phrase){0};
}

// One kernel's column, while it is being filled in.
struct column {
    struct view_facts *facts;
    const struct view_run_kernel *kernel;
    const struct view_run_launch *longest;
    bool starts_group;
};

// A label that starts with a space makes a detail of the row above.
static struct view_fact *add(struct column *column, const char *label, bool is_informative,
                             struct phrase value) {
    struct view_fact *fact = &column->facts->rows[column->facts->count++];
    *fact = (struct view_fact){.label = label + (*label == ' '),
                               .starts_group = column->starts_group,
                               .is_detail = *label == ' ',
                               .is_informative = is_informative};
    snprintf(fact->value, sizeof fact->value, "%.47s", value.text);
    column->starts_group = false;
    return fact;
}

static struct phrase or_dash(bool is_known, struct phrase value) {
    return is_known ? value : phrase_of("-");
}

static struct view_fact *add_sum(struct column *column, const char *label, double sum) {
    return add(column, label, sum > 0,
               view_format_count(sum / (double)column->kernel->launch_count));
}

// With the GPU's own count below it, where Nsight Compute has one.
static struct view_fact *add_counter(struct column *column, const char *label,
                                     enum sim_counter counter) {
    const struct view_run_kernel *kernel = column->kernel;
    struct view_fact *fact = add_sum(column, label, kernel->counts.of[counter]);
    double measured = ratio(kernel->measured.counts.of[counter], (double)kernel->counted_count);
    for (int i = 0; i < VIEW_HARDWARE_COUNTERS; i++)
        if (view_hardware_counters[i].counter == counter)
            add(column, " by Nsight Compute", measured > 0,
                or_dash(kernel->counted_count, view_format_count(measured)));
    return fact;
}

static struct phrase say_dimensions(struct gpu_dimensions size) {
    if (size.z > 1) return phrase_of("%u x %u x %u", size.x, size.y, size.z);
    return size.y > 1 ? phrase_of("%u x %u", size.x, size.y) : view_format_count(size.x);
}

// What would limit a launch, if launching took no time.
static enum sim_limit next_limit(const struct sim_estimate *estimate) {
    enum sim_limit next = SIM_LIMIT_LATENCY;
    for (enum sim_limit limit = 0; limit < SIM_LIMIT_COUNT; limit++)
        if (limit != SIM_LIMIT_LAUNCH && estimate->alone[limit] > estimate->alone[next])
            next = limit;
    return next;
}

static void add_times(struct column *column) {
    const struct view_run_kernel *kernel = column->kernel;
    const struct sim_estimate *estimate = &column->longest->estimate;
    bool is_tiny = estimate->limit == SIM_LIMIT_LAUNCH;
    double launches = (double)kernel->launch_count;
    double measured = ratio(kernel->measured.milliseconds, (double)kernel->timed_count);
    add(column, "estimated time", true, view_format_milliseconds(kernel->milliseconds / launches));
    add(column, " limited by", true, phrase_of("%s", sim_limit_names[estimate->limit]));
    add(column, " and after that by", is_tiny,
        or_dash(is_tiny, phrase_of("%s", sim_limit_names[next_limit(estimate)])));
    add(column, "measured time", measured > 0,
        or_dash(measured > 0, view_format_milliseconds(measured)));
    double timed = (double)kernel->timed_count;
    bool is_partly_timed = timed > 0 && timed < launches;
    add(column, " launches timed", is_partly_timed, view_format_count(timed));
    add(column, " their estimated time", is_partly_timed,
        or_dash(timed > 0, view_format_milliseconds(ratio(kernel->timed_estimate, timed))));
    add(column, "launches", launches > 1,
        phrase_of("%s%s", view_format_count(launches).text,
                  kernel->launches_differ ? ", not all alike" : ""));
}

static void add_shape(struct column *column) {
    const struct view_run_launch *launch = column->longest;
    double on_gpu = launch->measured.blocks;
    add(column, "blocks", true, say_dimensions(launch->grid));
    add(column, " on the GPU", on_gpu > 0 && on_gpu != launch->demand.blocks,
        or_dash(on_gpu > 0, view_format_count(on_gpu)));
    add(column, "threads per block", true, say_dimensions(launch->block));
    add(column, "registers per thread", true, view_format_count(launch->demand.thread_registers));
    add(column, "shared bytes per block", launch->demand.block_shared_bytes > 0,
        view_format_count(launch->demand.block_shared_bytes));
    add(column, "occupancy, at most", true, phrase_of("%.0f%%", view_occupancy(launch)));
}

static void add_instructions(struct column *column) {
    const struct sim_counts *counts = &column->kernel->counts;
    bool loads = counts->of[SIM_LOAD_STEPS] > 0;
    add_counter(column, "warp instructions, est.", SIM_WARP_INSTRUCTIONS);
    // The lower of the two averages, so that index arithmetic cannot flatter a divergent kernel.
    double lanes = view_active_lanes(counts);
    if (loads) lanes = fmin(lanes, lanes_in_a_load(counts));
    add(column, "active lanes, of 32", true, phrase_of("%.1f", lanes));
    add(column, " in a load", loads, or_dash(loads, phrase_of("%.1f", lanes_in_a_load(counts))))
        ->is_waste = loads_with_few_lanes(counts);
    add_counter(column, "divergent branches", SIM_DIVERGENT_BRANCHES)->is_informative = true;
    add_counter(column, "barrier waits", SIM_BARRIER_WAITS);
    add_counter(column, "shuffles", SIM_SHUFFLES);
    add_counter(column, "tensor multiply-adds", SIM_TENSOR_MULTIPLY_ADDS);
}

static void add_global(struct column *column, const char *requests, const char *sectors,
                       struct global_counters which) {
    struct global_counts global = global_counts(&column->kernel->counts, which);
    bool any = global.requests > 0;
    add_counter(column, requests, which.requests);
    add_counter(column, sectors, which.sectors);
    add(column, " per request (fewest)", any,
        or_dash(any, phrase_of("%.1f (%.1f)", ratio(global.sectors, global.requests),
                               ratio(global.fewest, global.requests))))
        ->is_waste = is_scattered(global);
}

static void add_global_memory(struct column *column) {
    add_global(column, "global load requests", "global load sectors", LOADS);
    add_global(column, "global store requests", "global store sectors", STORES);
    add_sum(column, "DRAM bytes, est.", column->kernel->dram_bytes);
    add_counter(column, "local memory requests", SIM_LOCAL_REQUESTS);
}

static void add_shared_memory(struct column *column) {
    const struct sim_counts *counts = &column->kernel->counts;
    add_counter(column, "shared load wavefronts", SIM_SHARED_LOAD_WAVEFRONTS);
    add_counter(column, "shared store wavefronts", SIM_SHARED_STORE_WAVEFRONTS);
    struct view_fact *conflicts = add_counter(column, "bank conflicts", SIM_BANK_CONFLICTS);
    conflicts->is_informative = wavefronts_of(counts) > 0;
    conflicts->is_waste = has_conflicts(counts);
}

static void add_atomics(struct column *column) {
    add_counter(column, "global atomics", SIM_GLOBAL_ATOMICS);
    add_sum(column, " on one address", column->kernel->one_address_atomics)->is_waste =
        column->longest->estimate.limit == SIM_LIMIT_ATOMICS;
    add_counter(column, "shared atomics", SIM_SHARED_ATOMICS);
}

static void drop_empty_rows(struct view_facts *facts, size_t kernels) {
    size_t kept = 0, count = facts->count;
    bool starts_group = false;
    for (size_t row = 0; row < count; row++) {
        bool is_informative = false;
        for (size_t i = 0; i < kernels; i++)
            is_informative |= facts[i].rows[row].is_informative;
        starts_group |= facts->rows[row].starts_group;
        if (!is_informative) continue;
        for (size_t i = 0; i < kernels; i++) {
            facts[i].rows[kept] = facts[i].rows[row];
            facts[i].rows[kept].starts_group = starts_group;
            facts[i].count = kept + 1;
        }
        starts_group = false;
        kept++;
    }
}

struct view_facts *view_gather_facts(const struct view_run *run) {
    static void (*const groups[])(struct column *) = {
        add_times, add_shape, add_instructions, add_global_memory, add_shared_memory, add_atomics};
    struct view_facts *facts = allocate_array(run->kernel_count + 1, sizeof *facts);
    for (size_t i = 0; i < run->kernel_count; i++) {
        const struct view_run_kernel *kernel = &run->kernels[i];
        for (size_t group = 0; group < COUNT_OF(groups); group++)
            groups[group](
                &(struct column){&facts[i], kernel, &run->launches[kernel->longest], group > 0});
    }
    drop_empty_rows(facts, run->kernel_count);
    return facts;
}

char *view_gather_notes(const struct view_run *run) {
    struct text notes = {0};
    bool is_folded = run->launch_count > run->kernel_count, is_timed = false;
    for (size_t i = 0; i < run->kernel_count; i++)
        is_timed |= run->kernels[i].timed_count > 0;

    text_add(&notes, run->is_sampled
                         ? "Counts are scaled up from a sample of each launch's blocks.\n"
                         : "Every block was simulated and counted.\n");
    if (is_folded)
        text_add(&notes, "A kernel's figures are the mean of its launches. Its shape and its "
                         "limit are those of the longest.\n");
    const struct gpu_model *gpu = run->model;
    if (run->multiprocessors == gpu->multiprocessors)
        text_add(&notes, "Estimates are for an NVIDIA %s%s.\n", gpu->title,
                 gpu_estimate_caveat(gpu));
    else
        text_add(&notes,
                 "Estimates are for %u of an NVIDIA %s's %u multiprocessors, so that a small "
                 "input behaves as a large one would. Compare them only with each other.%s\n",
                 run->multiprocessors, gpu->title, gpu->multiprocessors,
                 gpu->is_calibrated ? "" : " They come from published figures.");
    if (is_timed) text_add(&notes, "Measured times are from %s.\n", run->gpu_name.text);
    if (run->notes.bytes) text_add(&notes, "%s", run->notes.bytes);
    return notes.bytes;
}
