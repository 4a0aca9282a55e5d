#include "sim/profile/footprint.h"

#include <math.h>

#include "gpu/rates.h"

// Backwards, since a lane most often shares a sector with the lane before it.
static unsigned find_or_add(struct sim_sectors *sectors, uint64_t number) {
    const unsigned per_line = SIM_LINE_BYTES / SIM_SECTOR_BYTES;
    bool is_new_line = true;
    for (unsigned i = sectors->count; i-- > 0;) {
        if (sectors->number[i] == number) return i;
        is_new_line &= sectors->number[i] / per_line != number / per_line;
    }
    sectors->lines += is_new_line;
    sectors->number[sectors->count] = number;
    sectors->bytes[sectors->count] = 0;
    return sectors->count++;
}

// An access is aligned to its own width, so no lane's lies in two sectors.
void sim_find_sectors(const struct sim_access *access, struct sim_sectors *sectors) {
    sectors->count = sectors->lines = 0;
    uint32_t one_lane = (uint32_t)((1ULL << access->bytes) - 1);
    FOR_EACH_LANE (lane, access->lanes) {
        uint64_t address = access->addresses[lane];
        unsigned i = find_or_add(sectors, address / SIM_SECTOR_BYTES);
        sectors->bytes[i] |= one_lane << address % SIM_SECTOR_BYTES;
    }
    unsigned touched = 0;
    for (unsigned i = 0; i < sectors->count; i++)
        touched += __builtin_popcount(sectors->bytes[i]);
    sectors->fewest = (touched + SIM_SECTOR_BYTES - 1) / SIM_SECTOR_BYTES;
}

// True if each lane wants what the lane `distance` from it wants, or that lane wants nothing.
static bool lanes_pair_up(const struct sim_access *access, unsigned distance) {
    FOR_EACH_LANE (lane, access->lanes) {
        unsigned partner = lane ^ distance;
        if (access->lanes >> partner & 1 && access->addresses[partner] != access->addresses[lane])
            return false;
    }
    return true;
}

// The most that any one bank must serve. A wide access takes neighbouring banks together.
static unsigned deepest_bank(const struct sim_access *access, uint32_t lanes, unsigned bytes,
                             bool broadcasts) {
    unsigned shift = __builtin_ctz(bytes), banks = SIM_BANKS * SIM_BANK_BYTES / bytes, deepest = 0;
    uint32_t wanted[SIM_BANKS][SIM_LANES];
    uint8_t depth[SIM_BANKS] = {0};
    FOR_EACH_LANE (lane, lanes) {
        uint32_t cell = (uint32_t)access->addresses[lane] >> shift, bank = cell & (banks - 1);
        unsigned i = broadcasts ? 0 : depth[bank];
        while (i < depth[bank] && wanted[bank][i] != cell)
            i++;
        if (i < depth[bank]) continue;
        wanted[bank][depth[bank]++] = cell;
        if (depth[bank] > deepest) deepest = depth[bank];
    }
    return deepest;
}

// A wavefront carries 128 bytes, so 8-byte accesses are served by half-warps and 16-byte ones by
// quarters. A load whose lanes pair up needs only half as many parts.
struct sim_wavefronts sim_count_wavefronts(const struct sim_access *access, unsigned bytes,
                                           bool broadcasts) {
    if (bytes < SIM_BANK_BYTES) bytes = SIM_BANK_BYTES;
    unsigned part_lanes = SIM_BANKS * SIM_BANK_BYTES / bytes;
    if (part_lanes < SIM_LANES && access->kind == SIM_READ &&
        (lanes_pair_up(access, 1) || lanes_pair_up(access, 2)))
        part_lanes *= 2;

    struct sim_wavefronts wavefronts = {.part_lanes = part_lanes};
    for (unsigned first = 0; first < SIM_LANES; first += part_lanes) {
        uint32_t part = access->lanes & (uint32_t)(((1ULL << part_lanes) - 1) << first);
        wavefronts.count += deepest_bank(access, part, bytes, broadcasts);
        wavefronts.fewest += part != 0;
    }
    return wavefronts;
}

double sim_l1_load_clocks(const struct sim_access *access, const struct sim_sectors *sectors) {
    double least = sectors->fewest * SIM_SECTOR_BYTES < SIM_LINE_BYTES ? 1 : MODEL_L1_WORDS_CLOCKS;
    if (sectors->lines == 1) return least;
    unsigned wavefronts = sim_count_wavefronts(access, access->bytes, true).count;
    double lookups = ceil((double)sectors->lines / MODEL_L1_LINES);
    return fmax(least, fmin(sectors->lines, fmax(wavefronts, lookups)));
}
