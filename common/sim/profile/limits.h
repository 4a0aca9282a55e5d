// The things that can set the pace of a launch.
#ifndef SIM_PROFILE_LIMITS_H
#define SIM_PROFILE_LIMITS_H

enum sim_limit {
    SIM_LIMIT_LAUNCH,
    SIM_LIMIT_LATENCY,
    SIM_LIMIT_BLOCK_STARTS,
    SIM_LIMIT_INSTRUCTIONS,
    SIM_LIMIT_L1,
    SIM_LIMIT_L2,
    SIM_LIMIT_DRAM,
    SIM_LIMIT_ATOMICS,
    SIM_LIMIT_COUNT
};

#endif
