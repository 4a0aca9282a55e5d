// What the recorder writes and the reader reads. Both come from one build, and the file lasts for
// one command, so the structs are stored as they lie in memory. A byte with a
// sim_record_kind comes before each record. Each launch adds:
//
//   a sim_launch_record, the kernel's symbol, a sim_steps if it has them,
//   then for each source line a sim_line_record, the name of its file, and its PTX.
//
// Each launch, copy and set then adds a sim_span_record.
#ifndef SIM_PROFILE_RECORDS_H
#define SIM_PROFILE_RECORDS_H

#include "sim/profile/lane_trace.h"
#include "sim/profile/profiler.h"

enum sim_record_kind { SIM_LAUNCH_RECORD, SIM_SPAN_RECORD };

enum sim_span_kind {
    SIM_SPAN_KERNEL,
    SIM_SPAN_UPLOAD,
    SIM_SPAN_DOWNLOAD,
    SIM_SPAN_ON_DEVICE,
    SIM_SPAN_KINDS
};

// When a GPU would do the work. A kernel is that of the latest launch.
struct sim_span_record {
    enum sim_span_kind kind;
    unsigned stream;   // 0 for the legacy default stream; the others count from 1
    double start, end; // milliseconds
    bool is_from_graph;
};

struct sim_launch_record {
    uint32_t layout; // SIM_RECORD_LAYOUT
    struct gpu_dimensions grid, block;
    uint64_t blocks_run;
    unsigned model, multiprocessors; // the first is an index into gpu_models
    struct sim_counts counts;
    double one_address_atomics;
    struct sim_demand demand;
    struct sim_estimate estimate;
    uint32_t symbol_bytes, line_count;
    bool has_steps;
    struct sim_kept_access worst[SIM_ACCESS_CLASSES];
};

struct sim_line_record {
    uint32_t line, file_bytes;
    uint32_t ptx_bytes; // 0 but in a launch that has steps
    bool has_worst[SIM_ACCESS_CLASSES];
    struct sim_counts counts;
};

// A program from cuda-ladder-nvcc may be older than the reader. Nearly any change shows in this
// sum.
enum {
    SIM_RECORD_LAYOUT = sizeof(struct sim_launch_record) + sizeof(struct sim_steps) +
                        sizeof(struct sim_line_record) + sizeof(struct sim_span_record)
};

#endif
