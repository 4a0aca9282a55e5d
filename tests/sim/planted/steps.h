// The steps that random kernels are made of. Each changes every thread's value `v`, and comes with
// what it should compute and with ways to get it wrong.
#ifndef TESTS_SIM_PLANTED_STEPS_H
#define TESTS_SIM_PLANTED_STEPS_H

#include <stddef.h>

enum { MOST_THREADS = 1024 };

// A launch, on the CPU. The fields have the names that the kernel has for them.
struct state {
    unsigned T, n; // threads in a block, and in all
    unsigned k;    // this step's random number, from 1 to T - 1
    unsigned v[MOST_THREADS];
    unsigned total;
};

struct step {
    const char *code;
    unsigned (*next_value)(struct state *before, unsigned i);
};

struct fault {
    const char *kind;
    const char *code; // the finding must be on the line that says FAULT
};

extern const struct step steps[];
extern const struct fault faults[];
extern const size_t step_count, fault_count;

// As planted/main.cu fills in `in`.
static inline unsigned input_at(unsigned i) {
    return (i + 1) * 2654435761U;
}

#endif
