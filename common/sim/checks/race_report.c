// Puts a race into words, with both accesses.
#include "sim/checks/in_kernel.h"
#include "sim/checks/naming.h"
#include "sim/checks/race.h"

static const char *missing_order(const struct sim_race *race) {
    if (race->first.block != race->second.block) return "blocks run in no fixed order";
    if (race->first.thread / SIM_LANES != race->second.thread / SIM_LANES) {
        return "no __syncthreads() lies between";
    }
    return "no __syncthreads() or __syncwarp() lies between";
}

static bool is_lost_update(const struct sim_launch *launch, const struct sim_race *race) {
    return !race->first_writes && race->first.block != race->second.block &&
           sim_same_place(sim_source_of(launch, race->first.place),
                          sim_source_of(launch, race->second.place));
}

void sim_report_race(struct sim_launch *launch, const struct sim_race *race) {
    struct sim_program_place *places = launch->kernel->program->places;
    struct sim_record first = race->first, second = race->second;
    places[first.place].has_race = places[second.place].has_race = true;
    if (!sim_is_first_at(launch, first.place, SIM_RACE)) return;

    struct sim_reports *reports = &launch->machine->reports;
    struct sim_phrase other = sim_name_thread(launch, second.thread);
    if (second.block != first.block) {
        other = sim_phrase("%s of %s", other.text, sim_name_block(launch, second.block).text);
    }
    const char *verb = !race->first_writes           ? "reads"
                       : first.strength < SIM_ATOMIC ? "writes"
                                                     : "atomically updates";
    struct sim_message message = sim_message_start(
        reports, SIM_RACE, places[first.place].source, sim_name_context(launch, first.block).text,
        "%s %s %s while %s may be writing it", sim_name_thread(launch, first.thread).text, verb,
        sim_name_element(reports, race->region, (int64_t)race->offset, race->element_bytes).text,
        other.text);
    sim_message_note(&message, places[second.place].source, "%s writes it here, and %s", other.text,
                     missing_order(race));
    if (first.strength == SIM_VOLATILE && first.block == second.block) {
        sim_message_advise(&message, "volatile does not keep threads in step, not even in a warp");
    } else if (is_lost_update(launch, race)) {
        sim_message_advise(&message, "to add to one place from many blocks, use atomicAdd()");
    }
    sim_message_send(&message);
}
