// The limits of the simulated card: those of compute capability 7.5 for a block, and a few of the
// multiprocessors that the time model knows.
#ifndef SIM_MACHINE_CARD_H
#define SIM_MACHINE_CARD_H

enum {
    SIM_MULTIPROCESSORS = 4,
    SIM_MAX_THREADS = 1024, // in a block
    SIM_MAX_WARPS = 32,
    SIM_MAX_BLOCK_Z = 64,
    SIM_MAX_GRID_X = 0x7FFFFFFF,
    SIM_MAX_GRID_YZ = 65535,
    SIM_THREADS_PER_MULTIPROCESSOR = 2048,
    SIM_BLOCKS_PER_MULTIPROCESSOR = 32,
    SIM_BARRIERS = 16,
    SIM_SHARED_BYTES = 48 << 10,
    SIM_SHARED_BYTES_OPT_IN = 64 << 10,
    SIM_CONSTANT_BYTES = 64 << 10,
    SIM_REGISTERS = 64 << 10,
    SIM_L2_BYTES = 512 << 10,
    SIM_CLOCK_KHZ = 1500000,
    SIM_MAX_CALL_DEPTH = 1000,
    SIM_DEFAULT_MEMORY_MIB = 4096,
    SIM_DEFAULT_HEAP_BYTES = 8 << 20,
};

#endif
