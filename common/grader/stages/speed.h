// The two ways of getting a function's time and the solution's, and the verdict that they share.
#ifndef GRADER_STAGES_SPEED_H
#define GRADER_STAGES_SPEED_H

#include "grader/grading.h"

// Each returns false once it has recorded a failure, of the student's code in `verdict` or of the
// solution in `solution_verdict`.
bool speed_measure(struct grading *grading, int function, struct timing *timing,
                   struct verdict *verdict, struct verdict *solution_verdict);
bool speed_estimate(struct grading *grading, int function, struct timing *timing,
                    struct verdict *verdict, struct verdict *solution_verdict);

#endif
