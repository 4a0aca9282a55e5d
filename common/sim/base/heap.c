#include "sim/base/heap.h"

#include "sim/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CACHE_LINE = 64 };

static void *or_give_up(void *memory) {
    if (memory) return memory;
    fflush(NULL);
    fputs("error: unsupported: this computer has too little memory to simulate the program\n",
          stderr);
    _exit(SIM_EXIT_UNSUPPORTED);
}

void *sim_allocate(size_t count, size_t item_bytes) {
    return or_give_up(calloc(count ? count : 1, item_bytes));
}

void *sim_allocate_aligned(size_t count, size_t item_bytes) {
    size_t bytes = (count * item_bytes / CACHE_LINE + 1) * CACHE_LINE;
    return memset(or_give_up(aligned_alloc(CACHE_LINE, bytes)), 0, bytes);
}

void *sim_grow(void *items, size_t count, size_t item_bytes) {
    bool is_full = (count & (count - 1)) == 0;
    if (items && !is_full) return items;
    return or_give_up(realloc(items, (count ? 2 * count : 1) * item_bytes));
}

char *sim_copy_string(const char *start, size_t length) {
    return memcpy(sim_allocate(length + 1, 1), start, length);
}
