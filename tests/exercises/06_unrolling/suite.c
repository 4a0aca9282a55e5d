#include "exercises/vectors.h"

static const struct exercise exercise = {
    .name = "06_unrolling",
    .file = "unrolling.cu",
    .functions =
        {
            {"reduce_unrolling2", &chunk_sums_in_place, .chunk = 2 * 256, .points = 2},
            {"reduce_unrolling4", &chunk_sums_in_place, .chunk = 4 * 256, .points = 2},
            // Given in the skeleton, so it earns nothing.
            {"reduce_unrolling8", &chunk_sums_in_place, .chunk = 8 * 256, .points = 0},
            {"reduce_unrolling16", &chunk_sums_in_place, .chunk = 16 * 256, .points = 2},
            {"reduce_unroll_warps8", &chunk_sums_in_place, .chunk = 8 * 256, .points = 4},
        },
};

int main(int argc, char **argv) {
    return grader_main(&exercise, argc, argv);
}
