// What the time model charges where warps crowd a cache or an address, and for the host's part.
#include <stdlib.h>

#include "support/simulated.h"

static struct outcome ran;

static void run_once(void) {
    struct path object = compile_to_ptx("tests/sim/crowding.cu", WORDS("-O2", "-Icommon"));
    ran = run_command(WORDS(link_simulated(object).name));
    assert_status(ran, 0);
}

static double milliseconds(const char *name) {
    const char *row = strstr(ran.output, name);
    ck_assert_msg(row, "%s is missing", name);
    return strtod(row + strlen(name), NULL);
}

START_TEST(l1_serves_several_lines_at_once_from_different_banks) {
    ck_assert_double_gt(milliseconds("one_bank"), 3 * milliseconds("all_banks"));
}
END_TEST

START_TEST(a_word_for_each_lane_takes_l1_longer_than_one_for_all) {
    double launch = 0.005;
    ck_assert_double_gt(milliseconds("word_for_each") - launch,
                        1.2 * (milliseconds("one_word") - launch));
}
END_TEST

// 4096 loads of 700 clocks each at 1.98 GHz: four at a time as nvcc leaves them, or 16.
START_TEST(a_loop_that_ptxas_unrolls_has_more_loads_in_flight) {
    double in_turn = 4096 * 700 / 1.98e6;
    ck_assert_double_eq_tol(milliseconds("variable_step") / (in_turn / 4), 1, 0.25);
    ck_assert_double_eq_tol(milliseconds("constant_step") / (in_turn / 16), 1, 0.25);
    ck_assert_double_gt(milliseconds("indirect"), in_turn / 4);
}
END_TEST

START_TEST(a_line_for_each_thread_overflows_the_caches) {
    ck_assert_double_gt(milliseconds("long_runs"), 2 * milliseconds("short_runs"));
}
END_TEST

START_TEST(a_loop_that_ptxas_unrolls_loses_fewer_lines) {
    ck_assert_double_gt(milliseconds("long_runs"), 1.5 * milliseconds("unrolled"));
}
END_TEST

START_TEST(a_fully_unrolled_loop_does_no_index_arithmetic) {
    ck_assert_double_gt(milliseconds("kept_as_loop"), 2 * milliseconds("folded"));
}
END_TEST

START_TEST(local_memory_is_slow_when_it_is_large_or_scattered) {
    ck_assert_double_gt(milliseconds("large_array"), 2 * milliseconds("small_array"));
    ck_assert_double_gt(milliseconds("scattered_array"), 4 * milliseconds("large_array"));
}
END_TEST

// 16384 warps make 512 stores of 32 sectors, at 67 billion sectors per second.
START_TEST(every_store_to_local_memory_goes_on_to_l2) {
    ck_assert_double_gt(milliseconds("scattered_in_l1"), 16384.0 * 512 * 32 / 67e6 * 0.9);
}
END_TEST

// The launch, and 512 trips to L1 of 38 clocks each.
START_TEST(a_load_from_local_memory_waits_for_the_store_before_it) {
    ck_assert_double_gt(milliseconds("lone_array"), 0.005 + 512 * 38 / 1.98e6);
}
END_TEST

START_TEST(long_rows_come_from_memory_twice) {
    ck_assert_double_gt(milliseconds("long_rows"), 1.3 * milliseconds("short_rows"));
}
END_TEST

START_TEST(storing_to_a_sector_again_is_cheaper) {
    ck_assert_double_gt(milliseconds("new_sectors"), 1.3 * milliseconds("same_sectors"));
}
END_TEST

// 4 million atomics of 1.76 ns each, shared among 96 units.
START_TEST(atomics_on_many_addresses_have_a_rate_too) {
    ck_assert_double_gt(milliseconds("no_hot_spot"), 0.075);
}
END_TEST

START_TEST(probes_find_all_the_blocks_of_a_hot_spot) {
    double more = milliseconds("\nhot_spot") - milliseconds("no_hot_spot");
    ck_assert_double_eq_tol(more, 40 * 256 * 1.76e-6, 0.002);
}
END_TEST

START_TEST(the_hosts_large_copies_take_time) {
    ck_assert_double_eq_tol(milliseconds("host_copy"), 0.14, 0.02);
}
END_TEST

START_TEST(only_a_graphs_first_launch_uploads_it) {
    double more = milliseconds("first_launch") - milliseconds("second_launch");
    ck_assert_double_eq_tol(more, 50 * 0.0011, 0.005);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("simulator: crowded caches and addresses");
    TCase *tests = new_test_case(suite, "estimates");
    tcase_add_unchecked_fixture(tests, run_once, NULL);
    tcase_add_test(tests, l1_serves_several_lines_at_once_from_different_banks);
    tcase_add_test(tests, a_word_for_each_lane_takes_l1_longer_than_one_for_all);
    tcase_add_test(tests, a_loop_that_ptxas_unrolls_has_more_loads_in_flight);
    tcase_add_test(tests, a_line_for_each_thread_overflows_the_caches);
    tcase_add_test(tests, a_loop_that_ptxas_unrolls_loses_fewer_lines);
    tcase_add_test(tests, a_fully_unrolled_loop_does_no_index_arithmetic);
    tcase_add_test(tests, local_memory_is_slow_when_it_is_large_or_scattered);
    tcase_add_test(tests, every_store_to_local_memory_goes_on_to_l2);
    tcase_add_test(tests, a_load_from_local_memory_waits_for_the_store_before_it);
    tcase_add_test(tests, long_rows_come_from_memory_twice);
    tcase_add_test(tests, storing_to_a_sector_again_is_cheaper);
    tcase_add_test(tests, atomics_on_many_addresses_have_a_rate_too);
    tcase_add_test(tests, probes_find_all_the_blocks_of_a_hot_spot);
    tcase_add_test(tests, the_hosts_large_copies_take_time);
    tcase_add_test(tests, only_a_graphs_first_launch_uploads_it);
    return run_suite(suite);
}
