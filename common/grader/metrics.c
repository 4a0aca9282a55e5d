#include "grader/metrics.h"

#define NONE SIM_COUNTER_COUNT

static void describe_sectors(const char *access, double requests, double sectors, double fewest,
                             struct text *text) {
    if (sectors > 1.2 * fewest)
        text_add(text, "each warp's %s touches %.3g sectors where %.3g would do", access,
                 sectors / requests, fewest / requests);
}

static void describe_loads(const double *counts, struct text *text) {
    describe_sectors("load", counts[SIM_GLOBAL_LOAD_REQUESTS], counts[SIM_GLOBAL_LOAD_SECTORS],
                     counts[SIM_GLOBAL_LOAD_FEWEST_SECTORS], text);
}

static void describe_stores(const double *counts, struct text *text) {
    describe_sectors("store", counts[SIM_GLOBAL_STORE_REQUESTS], counts[SIM_GLOBAL_STORE_SECTORS],
                     counts[SIM_GLOBAL_STORE_FEWEST_SECTORS], text);
}

static void describe_conflicts(const double *counts, struct text *text) {
    double requests = counts[SIM_SHARED_LOAD_REQUESTS] + counts[SIM_SHARED_STORE_REQUESTS];
    double passes = counts[SIM_SHARED_LOAD_WAVEFRONTS] + counts[SIM_SHARED_STORE_WAVEFRONTS];
    if (counts[SIM_SHARED_ATOMICS] > 0) return; // their requests and passes are not counted
    text_add(text, "each warp's access takes %.3g passes through the banks where %.3g would do",
             passes / requests, (passes - counts[SIM_BANK_CONFLICTS]) / requests);
}

static void describe_lanes(const double *counts, struct text *text) {
    double lanes = counts[SIM_LOAD_LANES] / counts[SIM_LOAD_STEPS];
    if (lanes < 24) text_add(text, "only %.2g of a warp's 32 lanes take part in each load", lanes);
}

// A metric is `scale` times the sum of one or two counters.
static const struct {
    const char *name;
    enum sim_counter counter, second;
    double scale;
    void (*describe_line)(const double *counts, struct text *text);
} metrics[] = {
    [METRIC_THREADS] = {"threads", SIM_THREADS, NONE, 1, NULL},
    [METRIC_ATOMICS] = {"atomics", SIM_GLOBAL_ATOMICS, SIM_SHARED_ATOMICS, 1, NULL},
    [METRIC_GLOBAL_ATOMICS] = {"atomics on global memory", SIM_GLOBAL_ATOMICS, NONE, 1, NULL},
    [METRIC_BARRIER_WAITS] = {"waits of a warp at a barrier", SIM_BARRIER_WAITS, NONE, 1, NULL},
    [METRIC_LOAD_STEPS] = {"loads by a warp", SIM_LOAD_STEPS, NONE, 1, describe_lanes},
    [METRIC_LOAD_REQUESTS] = {"requests to load global memory", SIM_GLOBAL_LOAD_REQUESTS, NONE, 1,
                              NULL},
    [METRIC_LOADED_WORDS] = {"words loaded from global memory", SIM_GLOBAL_LOAD_BYTES, NONE, 0.25,
                             NULL},
    [METRIC_LOAD_SECTORS] = {"sectors loaded", SIM_GLOBAL_LOAD_SECTORS, NONE, 1, describe_loads},
    [METRIC_STORE_SECTORS] = {"sectors stored", SIM_GLOBAL_STORE_SECTORS, NONE, 1, describe_stores},
    [METRIC_BANK_CONFLICTS] = {"bank conflicts", SIM_BANK_CONFLICTS, NONE, 1, describe_conflicts},
    [METRIC_SHARED_PASSES] = {"passes through shared memory", SIM_SHARED_LOAD_WAVEFRONTS,
                              SIM_SHARED_STORE_WAVEFRONTS, 1, NULL},
};

const char *metric_name(enum metric metric) {
    return metrics[metric].name;
}

int metric_last(void) {
    return COUNT_OF(metrics) - 1;
}

double metric_count(enum metric metric, const struct sim_counts *counts) {
    enum sim_counter second = metrics[metric].second;
    return metrics[metric].scale *
           (counts->of[metrics[metric].counter] + (second == NONE ? 0 : counts->of[second]));
}

void metric_describe_line(enum metric metric, const struct sim_counts *counts, struct text *text) {
    if (metrics[metric].describe_line) metrics[metric].describe_line(counts->of, text);
}

const char *metric_unit(const struct task *task) {
    return task->unit ? task->unit : "element";
}

void metric_add_table(const struct exercise *exercise, struct text *text) {
    bool several = exercise->functions[1].name != NULL, has_heading = false;
    for (int i = 0; i < MOST_FUNCTIONS && exercise->functions[i].name; i++) {
        const struct function *function = &exercise->functions[i];
        for (int k = 0; k < MOST_LIMITS && function->limits[k].metric; k++) {
            if (!has_heading)
                text_add(text, "%s| for each %s | at most |\n%s| --- | --- |\n",
                         several ? "| function " : "", metric_unit(function->task),
                         several ? "| --- " : "");
            has_heading = true;
            if (several) text_add(text, "| `%s` ", function->name);
            text_add(text, "| %s | %.3g |\n", metric_name(function->limits[k].metric),
                     function->limits[k].most);
        }
    }
}
