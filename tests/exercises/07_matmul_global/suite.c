#include "exercises/matmul.h"

static const struct exercise exercise = {
    .name = "07_matmul_global",
    .file = "matmul_global.cu",
    .functions = {{"matmul_global", &int_matmul, .points = 10}},
};

int main(int argc, char **argv) {
    return grader_main(&exercise, argc, argv);
}
