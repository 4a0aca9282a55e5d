#include "sim/runtime/operations.h"

#include "gpu/rates.h"
#include "sim/profile/recorder.h"

struct sim_running sim_operation_begin(struct sim_runtime *runtime, struct sim_stream *stream) {
    sim_stream_enter(&runtime->order, stream);
    return (struct sim_running){runtime, stream, .epoch = sim_stream_tick(&runtime->order, stream)};
}

void sim_operation_name(struct sim_running *running, const struct sim_task *task) {
    struct sim_operation_name name = {task->call, task->call ? NULL : task->kernel.symbol->name,
                                      sim_task_site(task), .stream = running->stream->name};
    running->operation = sim_pending_begin(&running->runtime->pending, &name, running->epoch);
    running->search = (struct sim_race_search){
        &running->runtime->machine.reports, &running->operation->name, running->stream->frontier};
}

void sim_operation_access(struct sim_running *running, struct sim_access_set *accessed,
                          bool keeps) {
    sim_find_races(&running->search, accessed);
    for (size_t i = 0; keeps && i < accessed->count; i++)
        sim_pending_add(&running->runtime->pending, running->operation, &accessed->pages[i]);
    sim_access_set_free(accessed);
}

void sim_operation_take_time(struct sim_running *running, struct sim_cost cost,
                             enum sim_span_kind kind) {
    struct sim_runtime *runtime = running->runtime;
    if (running->stream->name.graph_launch) {
        cost.call = cost.latency = 0;
        if (cost.needs[SIM_HOST_LINK] == 0) cost.gap = MODEL_NODE_GAP_MILLISECONDS;
    }
    struct sim_placement span =
        sim_timetable_add(&runtime->timetable, &runtime->order.host, running->stream, &cost);
    struct sim_span_record record = {kind, running->stream->name.number, span.start, span.end,
                                     .is_from_graph = running->stream->name.graph_launch != 0};
    // A copy that shares the link is under way, at a lower rate, from the moment that it is ready.
    struct sim_span_record under_way = record;
    under_way.start = span.ready;
    if (runtime->costs) sim_overlap_add(&runtime->overlap, under_way);
    if (runtime->recorder && !runtime->kernel_error)
        sim_recorder_add_span(runtime->recorder, record);
}

void sim_operation_end(struct sim_running *running) {
    struct sim_runtime *runtime = running->runtime;
    if (running->operation) sim_pending_end(&runtime->pending, running->operation);
    sim_stream_leave(&runtime->order, running->stream);
    runtime->pending.has_changed = true; // it may have opened a region, even for an unused load
}
