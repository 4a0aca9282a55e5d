#include "sim/profile/local_memory.h"

#include <math.h>

#include "gpu/rates.h"
#include "sim/engine/execute.h"
#include "sim/profile/footprint.h"

enum { WORD_BYTES = 4, LANES_PER_SECTOR = SIM_SECTOR_BYTES / WORD_BYTES };

// DRAM is read and written two sectors at a time.
enum { LANES_PER_BURST = 2 * LANES_PER_SECTOR };

// The pieces of memory that it touches, where a piece holds one word of `width` neighboring lanes.
static unsigned count_pieces(const struct sim_access *access, unsigned width) {
    unsigned count = 0;
    for (unsigned first = 0; first < SIM_LANES; first += width) {
        uint32_t lanes = access->lanes & (uint32_t)(((1ULL << width) - 1) << first);
        for (; lanes; count++)
            lanes &= ~sim_like_first(access->addresses, ~(uint64_t)(WORD_BYTES - 1), lanes);
    }
    return count;
}

struct sim_local_access sim_cost_local_access(const struct sim_access *access,
                                              struct sim_cache_bytes room) {
    double words = fmax(1, (double)access->bytes / WORD_BYTES);
    double footprint = (double)SIM_LANES * (double)access->region->lane_stride;
    double past_l1 = sim_share_missed(SIM_L1, footprint / room.in[SIM_L1]);
    double past_l2 = fmin(past_l1, sim_share_missed(SIM_L2, footprint / room.in[SIM_L2]));
    double sectors = words * count_pieces(access, LANES_PER_SECTOR);
    double bursts = words * count_pieces(access, LANES_PER_BURST);
    unsigned lines = count_pieces(access, SIM_LANES);
    bool is_scattered = lines > 1, stores = access->kind != SIM_READ;
    // L1 passes every store on to L2.
    double stored_sectors = stores ? sectors : 0;
    return (struct sim_local_access){
        .l1_clocks = words * lines,
        .l2_bytes = (stores ? 1 : past_l1) * sectors * SIM_SECTOR_BYTES,
        .dram_bytes = past_l2 * bursts * LANES_PER_BURST * WORD_BYTES *
                      (is_scattered ? MODEL_SCATTERED_DRAM_FACTOR : 1),
        .partial_sectors = stored_sectors * (is_scattered ? 1 : MODEL_WHOLE_SECTOR_SHARE),
        .latency = (1 - past_l1) * MODEL_L1_LATENCY + (past_l1 - past_l2) * MODEL_L2_LATENCY +
                   past_l2 * MODEL_DRAM_LATENCY};
}
