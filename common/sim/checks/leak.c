#include "sim/checks/leak.h"

#include "sim/checks/naming.h"

#include <inttypes.h>

bool sim_is_leak(const struct sim_region *region) {
    return region->kind <= SIM_PINNED && !region->is_freed && !region->is_leak_excused;
}

void sim_report_leak(struct sim_reports *reports, struct sim_region *region) {
    region->is_leak_excused = true;
    struct sim_message message = sim_message_start(
        reports, SIM_LEAK, sim_trace_place(&reports->traces, region->allocated_at), NULL,
        "%s (%" PRIu64 " bytes) is never freed; call %s when it is no longer needed",
        sim_name_region(reports, region).text, region->bytes,
        region->kind == SIM_PINNED ? "cudaFreeHost" : "cudaFree");
    sim_message_send(&message);
}
