// One sample program for each kind of verdict. programs_slow_test.c runs them all.
#include "sim/sample.h"

static const char *const samples[] = {
    "faulty/shared_tile_overrun.cu",
    "faulty/reduction_no_barrier_in_loop.cu",
    "faulty/sum_starts_as_garbage.cu",
    "faulty/halves_barrier_in_each_branch.cu",
    "faulty/matrix_scale_block_too_large.cu",
    "faulty/norm_device_pointer_read_on_host.cu",
    "faulty/rows_float4_odd_width.cu",
    "faulty/two_pass_sum_scratch_leaked.cu",
    "faulty/endless_loop.cu",
    "clean/threadfence_last_block_sum.cu",
    "clean/struct_padding_and_bit_fields.cu",
    "clean/switch_calculator_device_printf.cu",
};

START_TEST(a_sample_gets_the_verdict_that_it_states) {
    check_sample(path_of("tests/sim/programs/%s", samples[_i]).name);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("simulator: samples");
    tcase_add_loop_test(new_test_case(suite, "samples"), a_sample_gets_the_verdict_that_it_states,
                        0, sizeof samples / sizeof samples[0]);
    return run_suite(suite);
}
