#include "exercises/matmul.h"

static const struct exercise exercise = {
    .name = "08_matmul_tiled",
    .file = "matmul_tiled.cu",
    .functions = {{"matmul_tiled", &int_matmul, .points = 10}},
};

int main(int argc, char **argv) {
    return grader_main(&exercise, argc, argv);
}
