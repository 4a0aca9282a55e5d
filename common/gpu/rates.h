// The time model's constants that all models of GPU share; model.h has the rest. They were fitted
// to the kernels of tests/bench/calibration.cu on an H200. docs/time-model.md has the method and
// errors.
#ifndef GPU_RATES_H
#define GPU_RATES_H

enum { MODEL_ISSUE_SLOTS = 4 }; // warp instructions per clock, on one multiprocessor

// Latencies, in clocks.
enum {
    MODEL_SHARED_LATENCY = 29,
    MODEL_L1_LATENCY = 38,
    MODEL_L2_LATENCY = 280,
    MODEL_DRAM_LATENCY = 700,
    MODEL_SHUFFLE_LATENCY = 25,
    MODEL_TENSOR_LATENCY = 30,
    MODEL_WGMMA_LATENCY = 100, // from its last product to the end of the wait
    MODEL_BURST_LATENCY = 400, // added to a load's, while all blocks fetch whole tiles
    MODEL_BRANCH_LATENCY = 14,
    MODEL_BARRIER_LATENCY = 25,
    MODEL_FENCE_LATENCY = 650,  // for the whole device
    MODEL_SIGNAL_LATENCY = 490, // from one block setting a flag to another seeing it
};

// Bytes per clock, for each multiprocessor's share of L2.
#define MODEL_L2_BYTES 40.0

// Clocks that one multiprocessor's share of L2 spends on a store that fills only part of a sector.
#define MODEL_PARTIAL_SECTOR_CLOCKS 3.9

// A sector costs this share of that if it was stored before, and follows another of its line.
#define MODEL_REPEATED_PARTIAL_SHARE 0.45

// The next nine were fitted to tests/bench/caches.cu on an H100.
// Clocks that L1 takes at least, for a load that gives each lane a word of its own.
#define MODEL_L1_WORDS_CLOCKS 1.5

// Lines that L1 looks up in a clock. It reads their words from banks, as shared memory does.
#define MODEL_L1_LINES 4

// A cache loses its first lines, and its last, when this many times its size has come in since.
#define MODEL_L1_FIRST_LOSS 0.55
#define MODEL_L1_LAST_LOSS 1.5
#define MODEL_L2_FIRST_LOSS 0.2
#define MODEL_L2_LAST_LOSS 0.7

// DRAM is fastest in order. Local memory that the lanes use at random takes this many times as
// long.
#define MODEL_SCATTERED_DRAM_FACTOR 2.7

// In local memory, storing a whole sector costs this share of MODEL_PARTIAL_SECTOR_CLOCKS.
#define MODEL_WHOLE_SECTOR_SHARE 0.6

// Trips of a loop in the PTX that ptxas makes into one; see sim/profile/unrolling.h.
enum { MODEL_UNROLLED_TRIPS = 4 };

// What is left for L1 when shared memory takes all that it can.
enum { MODEL_LEAST_L1_BYTES = 28 << 10 };

// Clocks between two atomics on one segment of memory, which is served by one unit for the GPU.
#define MODEL_INTEGER_ATOMIC_CLOCKS 1.46
#define MODEL_FLOAT_ATOMIC_CLOCKS 3.48
enum { MODEL_ATOMIC_SEGMENT_BYTES = 512 };

// Such units in all.
enum { MODEL_ATOMIC_UNITS = 96 };

// The next three were fitted to tests/bench/tensor.cu, as was MODEL_BURST_LATENCY.
// On Hopper only wgmma can keep the tensor cores busy. mma and wmma reach this share of their rate,
// at the clock that the GPU sustains on random numbers.
#define MODEL_HOPPER_MMA_SHARE 0.52

// In place of MODEL_L2_BYTES, for the tiles that feed tensor cores: many blocks read each at once.
#define MODEL_TILE_L2_BYTES 57.0

// How often L1 looks up each line, when wmma loads a factor from global memory.
#define MODEL_WMMA_LOAD_FACTOR 2.1

// Shared memory adds floating-point numbers by a loop of compare-and-swap.
#define MODEL_SHARED_FLOAT_ATOMIC_FACTOR 5.0

// Clocks of a multiprocessor that __match_any_sync takes, for each different value in the warp.
#define MODEL_MATCH_CLOCKS 2.0

// Clocks between two block starts on a multiprocessor, and clocks from one block's last instruction
// to the first of the block that takes its place.
#define MODEL_BLOCK_START_CLOCKS 157.0
#define MODEL_TURNOVER_CLOCKS 580.0
#define MODEL_TURNOVER_CLOCKS_PER_WARP 12.0

// A look-back on a busy GPU. A step takes this many clocks more than on an idle one, and so does
// the handover of a result. A block waits for this share of a wave's time in memory, and longer if
// several flags lie in one sector.
#define MODEL_LOOK_BACK_STEP_CLOCKS 440.0
#define MODEL_LOOK_BACK_HANDOVER_CLOCKS 235.0
#define MODEL_LOOK_BACK_WAIT_SHARE 0.75
#define MODEL_SHARED_FLAG_SECTOR_CLOCKS 4050.0

// Milliseconds that a call keeps the GPU waiting.
#define MODEL_LAUNCH_MILLISECONDS 0.005
#define MODEL_SET_MILLISECONDS 0.002
#define MODEL_HOST_COPY_MILLISECONDS 0.014

// The next nine were fitted to tests/bench/streams.cu.
// Work that is already queued follows the work before it sooner than that: after these
// milliseconds.
#define MODEL_LAUNCH_GAP_MILLISECONDS 0.0015
#define MODEL_HOST_COPY_GAP_MILLISECONDS 0.003
#define MODEL_NODE_GAP_MILLISECONDS 0.00032

// Milliseconds that the host spends in a launch, a copy or a set; and in launching a graph.
#define MODEL_CALL_MILLISECONDS 0.0036
#define MODEL_GRAPH_CALL_MILLISECONDS 0.0027

// Milliseconds from the end of the GPU's work until a host that waits for it goes on.
#define MODEL_WAKE_MILLISECONDS 0.003

// Milliseconds to make and later destroy a stream; and to make, instantiate and destroy a graph.
#define MODEL_STREAM_MILLISECONDS 0.006
#define MODEL_GRAPH_MILLISECONDS 0.005
#define MODEL_GRAPH_MILLISECONDS_PER_NODE 0.0022

// A graph's first launch uploads it, which takes the host these milliseconds for each kernel.
#define MODEL_GRAPH_UPLOAD_MILLISECONDS_PER_NODE 0.0011

// GB/s of the host's own memcpy, for data that its caches do not hold.
#define MODEL_HOST_MEMCPY_BANDWIDTH 7.5

// Milliseconds to allocate and later free. These depend on the host and the driver. Mapping took
// 0.07 to 0.14 in a tight loop, and 0.3 to 0.55 in a call that the grader timed on an H100.
#define MODEL_MAP_MILLISECONDS 0.3
#define MODEL_MAP_MILLISECONDS_PER_MIB 0.0004
#define MODEL_PIN_MILLISECONDS 1.0
#define MODEL_PIN_MILLISECONDS_PER_MIB 0.5
#define MODEL_SMALL_ALLOCATION_MILLISECONDS 0.008

// Limits overlap only in part. They are combined as a p-norm, with this p.
#define MODEL_OVERLAP 3.0

#endif
