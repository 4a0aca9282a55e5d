// The tasks that the matmul exercises share: c = a * b, for any rows x inner x cols.
#ifndef TESTS_EXERCISES_MATMUL_H
#define TESTS_EXERCISES_MATMUL_H

#include "grader/suite.h"

extern const struct task int_matmul, float_matmul;

#endif
