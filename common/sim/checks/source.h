// Source files, as findings show them.
#ifndef SIM_CHECKS_SOURCE_H
#define SIM_CHECKS_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

// `file` is NULL if the place is unknown.
struct sim_place {
    const char *file;
    uint32_t line;
};

bool sim_same_place(struct sim_place a, struct sim_place b);

// Relative to the current directory, if the file lies under it. The caller frees the result.
char *sim_source_display_name(const char *path);

// False for the headers of the CUDA Toolkit and of the system.
bool sim_source_is_users(const char *path);

// The text of a line, or NULL. The caller frees it.
char *sim_source_line(struct sim_place place);

#endif
