#include "sim/checks/race.h"

#include "sim/machine/vectorize.h"

#include <string.h>

// One instruction's access, and the lane and the entry that are being checked.
struct probe {
    struct sim_warp *warp;
    const struct sim_instruction *instruction;
    const struct sim_access *access;
    bool is_shared, acquires;
    uint32_t barrier_time;

    unsigned lane, thread;
    struct sim_record now;
    struct sim_history_page *page;
    size_t entry;
};

// How little an earlier access has to do with the present one.
enum distance { SETTLED, SAME_WARP, SAME_BLOCK, OTHER_BLOCK };

// Most accesses are SETTLED: the record is empty, the thread's own, or from before a barrier.
static inline enum distance distance_to(const struct probe *probe, struct sim_record earlier) {
    bool is_old = earlier.time < probe->barrier_time;
    if (earlier.block != probe->now.block) {
        return earlier.time == 0 || probe->is_shared ? SETTLED : OTHER_BLOCK;
    }
    if (is_old || earlier.thread == probe->thread) return SETTLED;
    return (earlier.thread ^ probe->thread) < SIM_LANES ? SAME_WARP : SAME_BLOCK;
}

static inline struct sim_record look_up(const struct probe *probe, enum sim_table table) {
    const struct sim_record *records = probe->page->tables[table];
    return records ? records[probe->entry] : (struct sim_record){0};
}

static inline bool is_unordered(const struct probe *probe, struct sim_record earlier,
                                bool is_write) {
    return distance_to(probe, earlier) != SETTLED &&
           !sim_is_ordered(probe->warp, probe->lane, earlier, is_write);
}

static bool may_overlap(enum sim_strength a, enum sim_strength b) {
    return a != SIM_PLAIN && b != SIM_PLAIN && (a >= SIM_ATOMIC || b >= SIM_ATOMIC);
}

// The usual compare-and-swap loop starts with a plain read, and does not mind if that is stale.
static bool may_read_during(struct sim_record read, struct sim_record write) {
    return write.strength == SIM_COMPARE_AND_SWAP || may_overlap(read.strength, write.strength);
}

static void report(const struct probe *probe, struct sim_record first, bool first_writes,
                   struct sim_record second) {
    const struct sim_access *access = probe->access;
    struct sim_race race = {.first = first,
                            .second = second,
                            .first_writes = first_writes,
                            .access = access,
                            .offset = access->addresses[probe->lane] - access->region->base,
                            .element_bytes = ptx_type_bytes(probe->instruction->ptx.type)};
    sim_report_race(probe->warp->launch, &race);
}

static inline void put(const struct probe *probe, enum sim_table table, struct sim_record record) {
    struct sim_record *records = probe->page->tables[table];
    (records ? records : sim_history_table(probe->page, table))[probe->entry] = record;
}

// Of the two accesses before the present one, the more distant is kept.
static inline void keep_distant(const struct probe *probe, enum sim_table latest,
                                struct sim_record displaced) {
    enum distance distance = distance_to(probe, displaced);
    if (distance != SETTLED && distance >= distance_to(probe, look_up(probe, latest + 1))) {
        put(probe, latest + 1, displaced);
    }
}

// Makes the present access the latest.
static inline void remember(const struct probe *probe, enum sim_table latest,
                            struct sim_record record) {
    keep_distant(probe, latest, look_up(probe, latest));
    put(probe, latest, record);
}

static void acquire(const struct probe *probe, struct sim_record write) {
    bool is_stale = probe->is_shared && write.block != probe->now.block;
    if (write.strength != SIM_PLAIN && !is_stale) {
        sim_order_acquire(probe->warp, probe->lane, write.time);
    }
}

// Returns whether the reader's own warp vouches for the value; see `is_joint`.
static bool check_read_against_writes(const struct probe *probe) {
    struct sim_record write = look_up(probe, SIM_LATEST_WRITE);
    if (probe->acquires) acquire(probe, write);
    bool is_own_warps = write.block == probe->now.block && write.time >= probe->barrier_time &&
                        write.thread / SIM_LANES == probe->warp->number;
    if (is_own_warps && write.is_joint &&
        probe->page->joint_lanes[probe->entry] >> probe->lane & 1) {
        return true;
    }
    for (enum sim_table table = SIM_LATEST_WRITE; table <= SIM_OTHER_WRITE; table++) {
        write = look_up(probe, table);
        if (is_unordered(probe, write, true) && !may_read_during(probe->now, write)) {
            report(probe, probe->now, false, write);
            return false;
        }
    }
    return is_own_warps;
}

// The page has no writes, or it is shared memory and they are all from before a barrier.
static inline bool are_writes_settled(const struct probe *probe) {
    return probe->page->latest_write_time < (probe->is_shared ? probe->barrier_time : 1);
}

static void check_read(const struct probe *probe) {
    struct sim_record read = probe->now;
    if (probe->acquires || !are_writes_settled(probe)) {
        read.is_joint = check_read_against_writes(probe);
    }
    remember(probe, SIM_LATEST_READ, read);
}

static bool may_write_during(const struct probe *probe, struct sim_record earlier) {
    bool takes_turns = probe->now.strength == SIM_VOLATILE && earlier.strength == SIM_VOLATILE &&
                       earlier.time <= probe->warp->order.acquired[probe->lane];
    return takes_turns || may_overlap(probe->now.strength, earlier.strength);
}

static void join_writers(const struct probe *probe, struct sim_record earlier) {
    uint32_t *lanes = &sim_history_joint_lanes(probe->page)[probe->entry];
    if (distance_to(probe, earlier) > SAME_WARP) {
        *lanes = 0;
    } else if (!earlier.is_joint) {
        *lanes = 1U << earlier.thread % SIM_LANES;
    }
    *lanes |= 1U << probe->lane;
}

static bool is_past_for_all(const struct probe *probe, struct sim_record earlier) {
    return earlier.time < (probe->is_shared ? probe->barrier_time : 1);
}

// Atomics do not race with each other, so one cannot stand in for the weaker write before it.
static void remember_write(const struct probe *probe, struct sim_record write) {
    struct sim_record latest = look_up(probe, SIM_LATEST_WRITE);
    struct sim_record other = look_up(probe, SIM_OTHER_WRITE);
    bool other_may_go = other.strength >= SIM_ATOMIC || is_past_for_all(probe, other);
    if (write.strength >= SIM_ATOMIC && latest.strength >= SIM_ATOMIC && other_may_go) {
        remember(probe, SIM_LATEST_WRITE, write);
    } else {
        bool is_weaker = latest.strength < write.strength && latest.strength < SIM_ATOMIC;
        if (is_weaker && !is_past_for_all(probe, latest)) put(probe, SIM_OTHER_WRITE, latest);
        put(probe, SIM_LATEST_WRITE, write);
    }
    probe->page->latest_write_time = write.time;
}

static void check_write(const struct probe *probe, bool changes_memory) {
    struct sim_record write = probe->now, latest = look_up(probe, SIM_LATEST_WRITE);
    if (probe->acquires) acquire(probe, latest);
    bool repeats_joint = latest.is_joint && latest.time >= probe->barrier_time;
    write.is_joint = !changes_memory && latest.strength < SIM_ATOMIC &&
                     (repeats_joint || is_unordered(probe, latest, true));
    if (write.is_joint) join_writers(probe, latest);

    for (enum sim_table table = SIM_LATEST_READ; table <= SIM_OTHER_READ; table++) {
        struct sim_record read = look_up(probe, table);
        if (!is_unordered(probe, read, false) || may_read_during(read, write)) continue;
        if (!(write.is_joint && read.is_joint)) report(probe, read, false, write);
    }
    for (enum sim_table table = SIM_LATEST_WRITE; table <= SIM_OTHER_WRITE; table++) {
        struct sim_record earlier = look_up(probe, table);
        if (write.is_joint || distance_to(probe, earlier) == SETTLED) continue;
        if (!may_write_during(probe, earlier) && is_unordered(probe, earlier, true)) {
            report(probe, write, true, earlier);
        }
    }
    remember_write(probe, write);
}

static enum sim_strength strength_of(const struct sim_warp *warp,
                                     const struct sim_instruction *instruction,
                                     const struct sim_access *access) {
    const struct ptx_instruction *ptx = &instruction->ptx;
    if (ptx->opcode == PTX_ATOM) return ptx->mode == PTX_BY_CAS ? SIM_COMPARE_AND_SWAP : SIM_ATOMIC;
    if (ptx->flags & PTX_ATOMIC) return SIM_ATOMIC;
    if (!(ptx->flags & PTX_VOLATILE)) return SIM_PLAIN;
    if (access->kind != SIM_READ) return SIM_VOLATILE;
    unsigned lane = sim_first_lane(access->lanes);
    bool watches_flag = sim_result_fate(warp, instruction) & PTX_RESULT_TESTED ||
                        warp->polled[lane] == access->addresses[lane];
    return watches_flag ? SIM_ATOMIC : SIM_VOLATILE;
}

static struct probe start_probe(struct sim_warp *warp, const struct sim_instruction *instruction,
                                const struct sim_access *access) {
    uint32_t place = sim_warp_place(warp, instruction);
    enum sim_strength strength = strength_of(warp, instruction, access);
    bool publishes = strength != SIM_PLAIN && access->kind != SIM_READ;
    return (struct probe){
        .warp = warp,
        .instruction = instruction,
        .access = access,
        .is_shared = access->region->kind == SIM_SHARED,
        .acquires = strength != SIM_PLAIN && sim_result_fate(warp, instruction),
        .barrier_time = warp->block->order.barrier_time,
        .now = {.time = publishes ? sim_order_publish(warp) : warp->launch->order.clock,
                .block = warp->block->number,
                .strength = strength,
                .place = place >> SIM_PLACE_BITS ? 0 : place}};
}

// read_quickly and write_quickly are shortcuts for plain accesses that meet only settled ones,
// which is nearly all of them. They do what check_read and check_write would, or return false.
static inline bool is_settled_in(const struct probe *probe, const struct sim_record *table) {
    return !table || distance_to(probe, table[probe->entry]) == SETTLED;
}

// Stores the present access. Setting bit fields one by one would stall the processor on every lane.
static inline void stamp(const struct probe *probe, struct sim_record *record, bool is_joint) {
    const struct sim_record thread_one = {.thread = 1}, joint = {.is_joint = true};
    record->time = probe->now.time;
    record->block = probe->now.block;
    record->details =
        probe->now.details + probe->thread * thread_one.details + is_joint * joint.details;
}

static inline bool read_quickly(const struct probe *probe, struct sim_record *const *tables,
                                bool writes_are_settled) {
    struct sim_record *latest = tables[SIM_LATEST_READ];
    bool is_joint = false;
    if (!latest) return false;
    if (!writes_are_settled) {
        struct sim_record write = tables[SIM_LATEST_WRITE][probe->entry];
        if (distance_to(probe, write) != SETTLED) return false;
        if (!is_settled_in(probe, tables[SIM_OTHER_WRITE])) return false;
        is_joint = write.block == probe->now.block && write.time >= probe->barrier_time;
    }
    enum distance distance = distance_to(probe, latest[probe->entry]);
    if (distance != SETTLED) {
        struct sim_record *other = tables[SIM_OTHER_READ];
        if (!other) return false;
        if (distance >= distance_to(probe, other[probe->entry])) {
            other[probe->entry] = latest[probe->entry];
        }
    }
    stamp(probe, &latest[probe->entry], is_joint);
    return true;
}

static inline bool write_quickly(const struct probe *probe, struct sim_record *const *tables) {
    struct sim_record *latest = tables[SIM_LATEST_WRITE];
    if (!latest || latest[probe->entry].is_joint) return false;
    for (enum sim_table table = 0; table < SIM_TABLES; table++) {
        if (!is_settled_in(probe, tables[table])) return false;
    }
    stamp(probe, &latest[probe->entry], false);
    probe->page->latest_write_time = probe->now.time;
    return true;
}

// Takes the shortcut for one lane after another, while they stay in the probe's page. Returns the
// lanes that are left. The probe is a copy, so that the compiler can keep it in registers.
static uint32_t check_quickly(struct probe probe, uint32_t lanes, uint64_t page_start) {
    const struct sim_access *access = probe.access;
    struct sim_record *tables[SIM_TABLES];
    memcpy(tables, probe.page->tables, sizeof tables);
    unsigned shift = probe.page->shift, first_thread = sim_thread_number(probe.warp, 0);
    bool is_read = access->kind == SIM_READ, writes_are_settled = are_writes_settled(&probe);
    if (probe.now.strength != SIM_PLAIN || access->bytes >> shift != 1) return lanes;

    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = sim_first_lane(lanes);
        uint64_t offset = access->addresses[lane] - page_start;
        if (offset >= SIM_PAGE_BYTES) break;
        probe.entry = offset >> shift;
        probe.thread = first_thread + lane;
        bool is_done = is_read ? read_quickly(&probe, tables, writes_are_settled)
                               : write_quickly(&probe, tables);
        if (!is_done) break;
    }
    return lanes;
}

static void check_lane(struct probe probe, unsigned lane, uint64_t offset, bool changes_memory) {
    probe.lane = lane;
    probe.now.thread = probe.thread = sim_thread_number(probe.warp, lane);
    probe.entry = offset % SIM_PAGE_BYTES >> probe.page->shift;
    size_t end = probe.entry + (probe.access->bytes >> probe.page->shift);
    for (; probe.entry < end; probe.entry++) {
        if (probe.access->kind == SIM_READ) {
            check_read(&probe);
        } else {
            check_write(&probe, changes_memory);
        }
    }
}

// A read that no write can have raced with matters only to a later write. Mostly none comes: inputs
// are never written, and a shared tile only after a barrier. So such reads wait in a list, which
// costs a fraction of the tables, and are entered when something else touches their page.
static void enter_pending_read(struct sim_history_page *page, const struct sim_pending_read *read,
                               bool is_shared) {
    struct probe probe = {.is_shared = is_shared,
                          .barrier_time = read->barrier_time,
                          .now = read->record,
                          .page = page};
    struct sim_record *latest = sim_history_table(page, SIM_LATEST_READ);
    unsigned shift = page->shift, entries = read->bytes >> shift;
    FOR_EACH_LANE (lane, read->lanes) {
        probe.thread = read->first_thread + lane;
        probe.entry = read->offsets[lane] >> shift;
        for (unsigned left = entries; left; left--, probe.entry++) {
            keep_distant(&probe, SIM_LATEST_READ, latest[probe.entry]);
            stamp(&probe, &latest[probe.entry], false);
        }
    }
}

static void drop_settled_reads(const struct probe *probe) {
    struct sim_history_page *page = probe->page;
    if (probe->is_shared && page->pending_count &&
        page->pending->barrier_time != probe->barrier_time) {
        page->pending_count = 0;
    }
}

// Global memory that is read over and over is better off with the tables, which do not grow.
static bool may_wait(const struct probe *probe) {
    enum { MOST_SHARED = 2048, MOST_GLOBAL = 256 };
    const struct sim_history_page *page = probe->page;
    if (probe->access->kind != SIM_READ || probe->now.strength != SIM_PLAIN) return false;
    if (!are_writes_settled(probe)) return false;
    if (probe->is_shared) return page->pending_count < MOST_SHARED;
    return page->pending_count < MOST_GLOBAL && !page->tables[SIM_LATEST_READ];
}

// Returns the lanes whose addresses lie in the page.
SIM_VECTORIZED static uint32_t find_offsets(uint16_t *restrict offsets, const uint64_t *addresses,
                                            uint64_t page_start) {
    uint64_t lanes = 0;
    for (uint64_t lane = 0; lane < SIM_LANES; lane++)
        lanes |= (uint64_t)((addresses[lane] - page_start) / SIM_PAGE_BYTES == 0) << lane;
    for (unsigned lane = 0; lane < SIM_LANES; lane++)
        offsets[lane] = addresses[lane] - page_start;
    return lanes;
}

// Returns the lanes that are left, for other pages.
static uint32_t put_off_read(const struct probe *probe, uint32_t lanes, uint64_t page_start) {
    struct sim_pending_read *read = sim_history_add_pending(probe->page);
    read->record = probe->now;
    read->first_thread = sim_thread_number(probe->warp, 0);
    read->barrier_time = probe->barrier_time;
    read->bytes = probe->access->bytes;
    read->lanes = lanes & find_offsets(read->offsets, probe->access->addresses, page_start);
    return lanes & ~read->lanes;
}

// Checks at least the first of the lanes, and returns those that are left.
static uint32_t check_page(const struct probe *probe, uint32_t lanes, uint64_t offset,
                           uint32_t changed) {
    struct sim_history_page *page = probe->page;
    uint64_t page_start = probe->access->region->base + offset - offset % SIM_PAGE_BYTES;
    drop_settled_reads(probe);
    if (may_wait(probe)) return put_off_read(probe, lanes, page_start);
    for (uint32_t i = 0; i < page->pending_count; i++)
        enter_pending_read(page, &page->pending[i], probe->is_shared);
    page->pending_count = 0;

    unsigned lane = sim_first_lane(lanes);
    lanes = check_quickly(*probe, lanes, page_start);
    if (lanes >> lane & 1) check_lane(*probe, lane, offset, changed >> lane & 1);
    return lanes & ~(1U << lane);
}

void sim_check_race(struct sim_warp *warp, const struct sim_instruction *instruction,
                    const struct sim_access *access, uint32_t changed) {
    if (warp->launch->order.clock == SIM_END_OF_TIME || warp->launch->machine->sample_budget)
        return;
    if (warp->launch->machine->reports.is_optimised) return;
    if (access->kind == SIM_READ && !sim_result_fate(warp, instruction)) return;
    if (access->kind != SIM_READ && access->region->host_sees)
        sim_note_host_signal(warp->launch, &instruction->ptx);
    struct probe probe = start_probe(warp, instruction, access);
    for (uint32_t lanes = access->lanes; lanes;) {
        uint64_t offset = access->addresses[sim_first_lane(lanes)] - access->region->base;
        probe.page =
            sim_history_page(&warp->launch->history, access->region, offset, access->bytes);
        lanes = check_page(&probe, lanes, offset, changed);
    }
}
