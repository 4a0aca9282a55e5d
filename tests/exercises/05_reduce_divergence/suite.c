#include "exercises/vectors.h"

static const struct exercise exercise = {
    .name = "05_reduce_divergence",
    .file = "reduce.cu",
    .functions =
        {
            {"reduce_neighbored", &chunk_sums_in_place, .chunk = 256, .points = 4,
             .baseline = true},
            {"reduce_neighbored_less", &chunk_sums_in_place, .chunk = 256, .points = 3},
            {"reduce_interleaved", &chunk_sums_in_place, .chunk = 256, .points = 3},
        },
};

int main(int argc, char **argv) {
    return grader_main(&exercise, argc, argv);
}
