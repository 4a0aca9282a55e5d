// The exact bytes of global and constant memory that a launch or a copy has accessed, and how.
// They are what sim/streams/ compares, to find races between operations.
#ifndef SIM_ENGINE_ACCESS_SET_H
#define SIM_ENGINE_ACCESS_SET_H

#include "sim/engine/memory.h"

struct sim_access;
struct sim_history;
struct sim_program;

// A volatile access counts as atomic.
enum sim_access_mode {
    SIM_PLAIN_READ,
    SIM_PLAIN_WRITE,
    SIM_ATOMIC_READ,
    SIM_ATOMIC_WRITE,
    SIM_ATOMIC_SWAP, // a compare-and-swap
};

static inline bool sim_mode_writes(enum sim_access_mode mode) {
    return mode != SIM_PLAIN_READ && mode != SIM_ATOMIC_READ;
}

enum { SIM_MASK_WORD_BITS = 64, SIM_MASK_WORDS = SIM_PAGE_BYTES / SIM_MASK_WORD_BITS };

// What one source line did to one page of a region.
struct sim_page_access {
    struct sim_region *region;
    uint64_t page;
    enum sim_access_mode mode;
    struct sim_location location;  // in a kernel; unknown for a copy
    unsigned element_bytes;        // 0 for a copy
    uint64_t mask[SIM_MASK_WORDS]; // a bit for each byte
};

// Start with {0}.
struct sim_access_set {
    struct sim_page_access *pages;
    size_t count;
    size_t first_open; // those before it get no more bytes, and need not be searched
    bool swaps;        // it has a compare-and-swap or an exchange, as taking a lock does
    bool raises_flag;  // it has a volatile or atomic store, or an exchange, that the host can see
};

// Sets the bits from `start` up to `end`.
void sim_mask_fill(uint64_t *mask, unsigned start, unsigned end);

// For a copy or a set. Ranges must be added in rising order.
void sim_access_set_add_range(struct sim_access_set *set, struct sim_region *region,
                              uint64_t offset, uint64_t bytes, enum sim_access_mode mode);

// For a read of constant memory, which has no history.
void sim_access_set_add_read(struct sim_access_set *set, const struct sim_access *access,
                             struct sim_location location);

// For the end of a launch.
void sim_access_set_add_history(struct sim_access_set *set, const struct sim_history *history,
                                const struct sim_program *program);

// Leaves it empty.
void sim_access_set_free(struct sim_access_set *set);

#endif
