// The pointers that host code gives to the runtime's copies, sets and frees, or follows by itself.
#ifndef SIM_CHECKS_HOST_POINTERS_H
#define SIM_CHECKS_HOST_POINTERS_H

#include "sim/machine/machine.h"

enum sim_side { SIM_ON_HOST, SIM_ON_DEVICE, SIM_ON_EITHER };

// One end of a copy or a set.
struct sim_range {
    const char *call; // as in "cudaMemcpy"
    const char *role; // "source" or "destination"
    enum sim_side side;
    uint64_t address, bytes;
};

// These report what is wrong and return false, or return true.
bool sim_check_range(struct sim_machine *machine, const struct sim_range *range);
bool sim_check_free(struct sim_machine *machine, uint64_t address, bool is_host_free);
bool sim_check_pitch(struct sim_machine *machine, const struct sim_range *range, uint64_t pitch,
                     uint64_t width);
bool sim_check_host_free(struct sim_machine *machine, uint64_t address, const char *call);

// For a copy to the host. Part of a result may be left unwritten on purpose, and a struct's padding
// always is; so this objects only if all of it is.
void sim_check_download(struct sim_machine *machine, const struct sim_range *source);

// For a segmentation fault. Ends the program if the address explains it, or `call` is not NULL.
void sim_explain_host_fault(struct sim_machine *machine, uint64_t address, const char *call);

#endif
