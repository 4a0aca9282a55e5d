// Follows a launch's global accesses down through the caches, to learn how many bytes reach L2 and
// DRAM and how atomics crowd together. A block reuses through L1 what it has touched itself, and
// L2 saves every byte of an allocation from being fetched or stored twice, until they are evicted.
#ifndef SIM_PROFILE_TRAFFIC_H
#define SIM_PROFILE_TRAFFIC_H

#include "sim/profile/eviction.h"
#include "sim/profile/footprint.h"
#include "sim/profile/hot_spot.h"
#include "sim/profile/time_model.h"
#include "sim/profile/timeline.h"

struct sim_traffic;

struct sim_traffic *sim_traffic_create(void);

// Forgets the last launch.
void sim_traffic_reset(struct sim_traffic *traffic, struct sim_cache_bytes room);

struct sim_requester {
    uint64_t block;
    unsigned warp;
    struct sim_cache_use *use;
};

// Returns when the data arrives, for an access issued at `issue`.
struct sim_moment sim_traffic_add(struct sim_traffic *traffic, const struct sim_requester *from,
                                  const struct ptx_instruction *ptx,
                                  const struct sim_access *access,
                                  const struct sim_sectors *sectors, struct sim_moment issue);

// That have moved between L1 and L2 so far.
double sim_traffic_l2_bytes(const struct sim_traffic *traffic);

struct sim_traffic_summary {
    double missed_share;        // of the loads that miss L1, those that miss L2 too
    double one_address_atomics; // on the address that gets the most
};

// Lets the blocks that have run so far stand for `scale` times as many.
void sim_traffic_scale(struct sim_traffic *traffic, double scale, uint64_t blocks_run);

// Its clocks are 0 if there is none, or if the sample shows that much of the grid crowds together.
struct sim_hot_spot sim_traffic_hot_spot(const struct sim_traffic *traffic, double blocks);

// Fills in the memory system's part of `demand`.
struct sim_traffic_summary sim_traffic_summarise(const struct sim_traffic *traffic,
                                                 struct sim_demand *demand);

#endif
