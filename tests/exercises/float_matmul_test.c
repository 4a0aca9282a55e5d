// A large product in floats is checked by one row only. These show that it is the right row.
#include <math.h>
#include <stdlib.h>

#include "exercises/matmul.h"
#include "grader/compare.h"
#include "support/support.h"

// Too many operations for the full reference, and the longest sums, whose tolerance is widest.
enum { ROWS = 120, INNER = 4096, COLS = 130, A = 0, B = 1, C = 2, POISON = 0x41 };

static const struct function sgemm = {.name = "sgemm", .task = &float_matmul};
static struct problem problem;
static struct text said;
static float *got; // starts as the product, rounded at every step as a kernel's would be

static void set_up(void) {
    problem_create(&problem, &sgemm, (struct shape){{ROWS, INNER, COLS}}, 1);
    const float *a = problem.data[A], *b = problem.data[B];
    got = allocate(problem_bytes(&problem, C));
    for (int row = 0; row < ROWS; row++)
        for (int k = 0; k < INNER; k++)
            for (int col = 0; col < COLS; col++)
                got[row * COLS + col] += a[row * INNER + k] * b[k * COLS + col];
}

static void tear_down(void) {
    problem_free(&problem);
    text_free(&said);
    free(got);
}

static bool passes(void) {
    compare_prepare(&problem);
    return compare_output(&problem, got, POISON, &said);
}

START_TEST(honest_rounding_passes) {
    ck_assert_msg(passes(), "%s", text_string(&said));
}
END_TEST

// The tolerance is about 4096 * 2^-24 * 4096, which is 1.
START_TEST(one_element_just_past_its_tolerance_is_found) {
    got[77 * COLS + 5] += 1.1f;
    ck_assert(!passes());
    assert_contains(text_string(&said), "row 77, column 5");
}
END_TEST

START_TEST(two_errors_in_a_row_do_not_cancel) {
    got[119 * COLS + 8] += 2;
    got[119 * COLS + 9] -= 2;
    ck_assert(!passes());
    assert_contains(text_string(&said), "row 119, column 8");
}
END_TEST

START_TEST(one_nan_is_found) {
    got[40 * COLS] = NAN;
    ck_assert(!passes());
    assert_contains(text_string(&said), "row 40, column 0");
}
END_TEST

START_TEST(an_answer_from_before_one_input_changed_is_found) {
    problem_change_one(&problem, _i);
    ck_assert(!passes());
}
END_TEST

int main(void) {
    Suite *suite = suite_create("large products in floats");
    TCase *tests = new_test_case(suite, "suspects");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, honest_rounding_passes);
    tcase_add_test(tests, one_element_just_past_its_tolerance_is_found);
    tcase_add_test(tests, two_errors_in_a_row_do_not_cancel);
    tcase_add_test(tests, one_nan_is_found);
    tcase_add_loop_test(tests, an_answer_from_before_one_input_changed_is_found, A, B + 1);
    return run_suite(suite);
}
