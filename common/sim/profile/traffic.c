#include "sim/profile/traffic.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "gpu/rates.h"

// Both tables are caches: a newcomer pushes out whatever has its slot.
enum { LINE_SLOT_BITS = 14, TARGET_SLOT_BITS = 12, MOST_REGIONS = 64 };

// DRAM is read in pieces of two sectors.
enum { DRAM_PIECE_BYTES = 64 };

enum { LINE_SECTORS = SIM_LINE_BYTES / SIM_SECTOR_BYTES };

// As one block knows it. The masks have a bit for each sector.
struct cached_line {
    uint64_t number, owner;
    uint8_t loaded, stored, updated, held[SIM_CACHE_COUNT];
    unsigned warp;                    // that loaded it first
    struct sim_cache_bytes filled_at; // how much that warp had brought in, when this came
    struct sim_moment arrivals[LINE_SECTORS];
};

// An address, or a segment of memory, that atomics go to.
struct target {
    uint64_t key, latest_block;
    bool is_common;           // to several blocks
    double load, latest_load; // of all blocks, and of the latest
};

struct region_traffic {
    uint64_t base, bytes;
    double fetched, stored; // bytes that DRAM would move if L2 kept nothing
    double updated;         // and those that it would move both ways, for atomics
    double refetched;       // by a warp that came back to them after L2 had lost them
};

struct sim_traffic {
    uint64_t launch;
    struct sim_cache_bytes room;
    struct cached_line lines[1 << LINE_SLOT_BITS];
    struct {
        struct target addresses[1 << TARGET_SLOT_BITS], segments[1 << TARGET_SLOT_BITS];
        struct sim_hot_spot hottest;
        double clocks; // of all segments
    } atomics;
    bool has_atomics;
    struct region_traffic regions[MOST_REGIONS];
    unsigned region_count;
    double l2_sectors, partial_sectors;
};

struct sim_traffic *sim_traffic_create(void) {
    return allocate(sizeof(struct sim_traffic));
}

void sim_traffic_reset(struct sim_traffic *traffic, struct sim_cache_bytes room) {
    if (traffic->has_atomics) memset(&traffic->atomics, 0, sizeof traffic->atomics);
    traffic->has_atomics = false;
    traffic->launch++;
    traffic->room = room;
    traffic->region_count = 0;
    traffic->l2_sectors = traffic->partial_sectors = 0;
}

static size_t slot_of(uint64_t key, unsigned bits) {
    return key * 0x9e3779b97f4a7c15U >> (64 - bits);
}

// Regions past the table's end are lumped together with its last.
static struct region_traffic *traffic_of(struct sim_traffic *traffic,
                                         const struct sim_region *region) {
    for (unsigned i = 0; i < traffic->region_count; i++)
        if (traffic->regions[i].base == region->base) return &traffic->regions[i];
    if (traffic->region_count == MOST_REGIONS) return &traffic->regions[MOST_REGIONS - 1];
    traffic->regions[traffic->region_count] =
        (struct region_traffic){.base = region->base, .bytes = region->bytes};
    return &traffic->regions[traffic->region_count++];
}

static struct cached_line *find_line(struct sim_traffic *traffic, uint64_t block, uint64_t sector) {
    uint64_t owner = traffic->launch << 40 ^ block, number = sector / LINE_SECTORS;
    struct cached_line *line = &traffic->lines[slot_of(number, LINE_SLOT_BITS)];
    if (line->number != number || line->owner != owner)
        *line = (struct cached_line){.number = number, .owner = owner};
    return line;
}

static unsigned bit_of(uint64_t sector) {
    return 1U << sector % LINE_SECTORS;
}

static struct sim_moment from_beyond_l1(struct sim_moment issue) {
    return (struct sim_moment){issue.near + MODEL_L2_LATENCY, issue.far + MODEL_DRAM_LATENCY};
}

// Only the warp that brought a line in knows how long ago that was. The others are taken to want it
// at about the same time.
static void evict(const struct sim_traffic *traffic, const struct sim_requester *from,
                  struct cached_line *line) {
    if (line->warp != from->warp || sim_is_in_batch(from->use, line->filled_at)) return;
    for (int cache = 0; cache < SIM_CACHE_COUNT; cache++) {
        double since = from->use->filled.in[cache] - line->filled_at.in[cache];
        if (sim_is_evicted(cache, line->number, since / traffic->room.in[cache]))
            line->held[cache] = 0;
    }
}

// A cache makes room for a whole line, however few of its sectors are wanted.
static void make_room(const struct sim_requester *from, struct cached_line *line) {
    if (!line->loaded) line->warp = from->warp;
    for (int cache = 0; cache < SIM_CACHE_COUNT; cache++) {
        if (line->held[cache]) continue;
        from->use->filled.in[cache] += SIM_LINE_BYTES;
        line->filled_at.in[cache] = from->use->filled.in[cache];
    }
}

static void fetch(struct sim_traffic *traffic, const struct sim_requester *from,
                  struct region_traffic *region, struct cached_line *line, uint64_t sector) {
    unsigned piece = bit_of(sector) | bit_of(sector ^ 1);
    if (!(line->held[SIM_L2] & piece))
        *(line->loaded & piece ? &region->refetched : &region->fetched) += DRAM_PIECE_BYTES;
    make_room(from, line);
    traffic->l2_sectors++;
    line->loaded |= bit_of(sector);
    line->held[SIM_L1] |= bit_of(sector);
    line->held[SIM_L2] |= piece;
}

static struct sim_moment load(struct sim_traffic *traffic, const struct sim_requester *from,
                              struct region_traffic *region, const struct sim_sectors *sectors,
                              struct sim_moment issue, bool is_uncached) {
    struct sim_moment arrival = sim_after(issue, MODEL_L1_LATENCY + sectors->lines);
    for (unsigned i = 0; i < sectors->count; i++) {
        uint64_t sector = sectors->number[i];
        struct cached_line *line = find_line(traffic, from->block, sector);
        struct sim_moment *arrives = &line->arrivals[sector % LINE_SECTORS];
        if (line->loaded && arrives->near <= issue.near) evict(traffic, from, line);
        if (!(line->held[SIM_L1] & bit_of(sector))) {
            bool stays_near = line->loaded & line->held[SIM_L2] & bit_of(sector);
            *arrives = stays_near ? sim_after(issue, MODEL_L2_LATENCY) : from_beyond_l1(issue);
            fetch(traffic, from, region, line, sector);
        } else if (is_uncached) {
            traffic->l2_sectors++;
            arrival = sim_later(arrival, sim_after(issue, MODEL_L2_LATENCY));
        }
        // Another warp may have asked first in our order, yet later in the GPU's.
        struct sim_moment own = from_beyond_l1(issue);
        arrival = sim_later(arrival, (struct sim_moment){fmin(own.near, arrives->near),
                                                         fmin(own.far, arrives->far)});
    }
    return arrival;
}

// L1 passes every store on to L2.
static void store(struct sim_traffic *traffic, const struct sim_requester *from,
                  struct region_traffic *region, const struct sim_sectors *sectors) {
    for (unsigned i = 0; i < sectors->count; i++) {
        struct cached_line *line = find_line(traffic, from->block, sectors->number[i]);
        unsigned bit = bit_of(sectors->number[i]);
        if (!(line->stored & bit)) region->stored += SIM_SECTOR_BYTES;
        bool follows = i > 0 && sectors->number[i - 1] / LINE_SECTORS == line->number;
        if (sectors->bytes[i] != UINT32_MAX && !(line->loaded & bit))
            traffic->partial_sectors +=
                follows && line->stored & bit ? MODEL_REPEATED_PARTIAL_SHARE : 1;
        if (!line->loaded && !line->stored) make_room(from, line);
        line->stored |= bit;
        traffic->l2_sectors++;
    }
}

static void note_updated(struct sim_traffic *traffic, uint64_t block, struct region_traffic *region,
                         const struct sim_sectors *sectors) {
    for (unsigned i = 0; i < sectors->count; i++) {
        struct cached_line *line = find_line(traffic, block, sectors->number[i]);
        if (!(line->updated & bit_of(sectors->number[i]))) region->updated += SIM_SECTOR_BYTES;
        line->updated |= bit_of(sectors->number[i]);
    }
}

// Returns that block's load on it so far.
static double add_to_target(struct target *table, uint64_t key, uint64_t block, double load) {
    struct target *target = &table[slot_of(key, TARGET_SLOT_BITS)];
    if (target->key != key) {
        if (target->is_common && target->load > load) return load; // keep the one that matters
        *target = (struct target){.key = key, .latest_block = block};
    }
    if (target->latest_block != block)
        *target = (struct target){key, block, .is_common = true, .load = target->load};
    target->load += load;
    return target->latest_load += load;
}

// L2 updates the different words of a sector in one step. For integers at one address, the warp
// first combines its lanes' values.
static void update(struct sim_traffic *traffic, uint64_t block, const struct ptx_instruction *ptx,
                   const struct sim_access *access, const struct sim_sectors *sectors) {
    bool is_float = ptx_is_float(ptx->type);
    bool is_combined = !is_float && sectors->count == 1 &&
                       (unsigned)__builtin_popcount(sectors->bytes[0]) == access->bytes;
    traffic->has_atomics = true;
    FOR_EACH_LANE (lane, access->lanes)
        add_to_target(traffic->atomics.addresses, access->addresses[lane], block, 1);

    for (unsigned i = 0; i < sectors->count; i++) {
        uint8_t hits[SIM_SECTOR_BYTES] = {0}, steps = 1;
        FOR_EACH_LANE (lane, is_combined ? 0 : access->lanes) {
            uint64_t offset = access->addresses[lane] - sectors->number[i] * SIM_SECTOR_BYTES;
            if (offset < SIM_SECTOR_BYTES && ++hits[offset] > steps) steps = hits[offset];
        }
        traffic->l2_sectors += steps;
        uint64_t segment = sectors->number[i] * SIM_SECTOR_BYTES / MODEL_ATOMIC_SEGMENT_BYTES;
        double own = steps * (is_float ? MODEL_FLOAT_ATOMIC_CLOCKS : MODEL_INTEGER_ATOMIC_CLOCKS);
        double clocks = add_to_target(traffic->atomics.segments, segment, block, own);
        traffic->atomics.clocks += own;
        struct sim_hot_spot *hottest = &traffic->atomics.hottest;
        if (clocks > hottest->clocks || (clocks == hottest->clocks && block < hottest->block))
            *hottest = (struct sim_hot_spot){block, segment, clocks};
    }
}

struct sim_moment sim_traffic_add(struct sim_traffic *traffic, const struct sim_requester *from,
                                  const struct ptx_instruction *ptx,
                                  const struct sim_access *access,
                                  const struct sim_sectors *sectors, struct sim_moment issue) {
    struct region_traffic *region = traffic_of(traffic, access->region);
    bool skips_l1 = ptx->flags & (PTX_VOLATILE | PTX_ATOMIC);
    if (access->kind == SIM_READ && !skips_l1)
        return load(traffic, from, region, sectors, issue,
                    ptx->flags & PTX_ASYNC && ptx->flags & PTX_SKIPS_L1);
    if (access->kind == SIM_READ) load(traffic, from, region, sectors, issue, false);
    if (access->kind == SIM_WRITE) store(traffic, from, region, sectors);
    if (access->kind == SIM_UPDATE) {
        note_updated(traffic, from->block, region, sectors);
        update(traffic, from->block, ptx, access, sectors);
    }
    return sim_after(issue, MODEL_L2_LATENCY);
}

double sim_traffic_l2_bytes(const struct sim_traffic *traffic) {
    return traffic->l2_sectors * SIM_SECTOR_BYTES;
}

// What the blocks that ran have in common, the others are taken to share too.
static void scale_targets(struct target *table, double scale, uint64_t blocks_run) {
    for (size_t i = 0; i < 1 << TARGET_SLOT_BITS; i++)
        if (table[i].is_common || blocks_run == 1) table[i].load *= scale;
}

void sim_traffic_scale(struct sim_traffic *traffic, double scale, uint64_t blocks_run) {
    for (unsigned i = 0; i < traffic->region_count; i++) {
        traffic->regions[i].fetched *= scale;
        traffic->regions[i].refetched *= scale;
        traffic->regions[i].stored *= scale;
        traffic->regions[i].updated *= scale;
    }
    traffic->l2_sectors *= scale;
    traffic->partial_sectors *= scale;
    if (!traffic->has_atomics) return;
    traffic->atomics.clocks *= scale;
    scale_targets(traffic->atomics.segments, scale, blocks_run);
    scale_targets(traffic->atomics.addresses, scale, blocks_run);
}

static double heaviest(const struct target *table) {
    double most = 0;
    for (size_t i = 0; i < 1 << TARGET_SLOT_BITS; i++)
        most = fmax(most, table[i].load);
    return most;
}

struct sim_hot_spot sim_traffic_hot_spot(const struct sim_traffic *traffic, double blocks) {
    struct sim_hot_spot spot = traffic->atomics.hottest;
    if (spot.clocks && heaviest(traffic->atomics.segments) > spot.clocks * blocks / 4)
        spot.clocks = 0;
    return spot;
}

struct sim_traffic_summary sim_traffic_summarise(const struct sim_traffic *traffic,
                                                 struct sim_demand *demand) {
    double fetched = 0, from_dram = 0;
    demand->dram_bytes = 0;
    for (unsigned i = 0; i < traffic->region_count; i++) {
        const struct region_traffic *region = &traffic->regions[i];
        // What many blocks read stays in L2, however long one of them leaves it alone.
        double readers = fmax(1, region->fetched / (double)region->bytes);
        double refetched = region->refetched / (readers * readers);
        fetched += region->fetched + region->refetched;
        from_dram += fmin(region->fetched, (double)region->bytes) + refetched;
        demand->dram_bytes += refetched;
        demand->dram_bytes += fmin(region->fetched + region->updated, (double)region->bytes) +
                              fmin(region->stored + region->updated, (double)region->bytes);
    }
    demand->l2_bytes = sim_traffic_l2_bytes(traffic);
    demand->partial_sectors = traffic->partial_sectors;

    struct sim_traffic_summary summary = {.missed_share = fetched > 0 ? from_dram / fetched : 0};
    if (traffic->has_atomics) {
        demand->atomic_clocks =
            fmax(heaviest(traffic->atomics.segments), traffic->atomics.clocks / MODEL_ATOMIC_UNITS);
        summary.one_address_atomics = heaviest(traffic->atomics.addresses);
    }
    return summary;
}
