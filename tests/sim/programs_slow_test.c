// Every program in tests/sim/programs/.
#include "sim/sample.h"

static glob_t samples;

START_TEST(every_sample_gets_the_verdict_that_it_states) {
    check_sample(samples.gl_pathv[_i]);
}
END_TEST

int main(void) {
    if (glob("tests/sim/programs/*/*.cu", 0, NULL, &samples) != 0) return 1;
    Suite *suite = suite_create("simulator: all samples");
    tcase_add_loop_test(new_test_case(suite, "samples"),
                        every_sample_gets_the_verdict_that_it_states, 0, (int)samples.gl_pathc);
    return run_suite(suite);
}
