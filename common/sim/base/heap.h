// Memory for the simulator's own tables. It cannot go on without them, so these functions end the
// process when the host has no memory left, and never return NULL.
#ifndef SIM_BASE_HEAP_H
#define SIM_BASE_HEAP_H

#include <stddef.h>

#define SIM_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed room for `count` items.
void *sim_allocate(size_t count, size_t item_bytes) __attribute__((returns_nonnull));

// The same, starting on a cache line.
void *sim_allocate_aligned(size_t count, size_t item_bytes) __attribute__((returns_nonnull));

// Makes room for one more item in an array that holds `count`, and that only this function has
// ever sized. The capacity is always a power of two, so it need not be stored.
void *sim_grow(void *items, size_t count, size_t item_bytes) __attribute__((returns_nonnull));

char *sim_copy_string(const char *start, size_t length) __attribute__((returns_nonnull));

#endif
