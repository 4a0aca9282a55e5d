// A short turn of `make fuzz`, which also keeps the fuzzer building.
#include <stdio.h>

#include "support/support.h"

START_TEST(the_readers_survive_damaged_input) {
    struct outcome outcome = run_command(WORDS("sh", "tests/fuzz/fuzz.sh", "5"));
    size_t length = strlen(outcome.errors);
    ck_assert_msg(outcome.status == 0, "%s", outcome.errors + (length > 3500 ? length - 3500 : 0));
    assert_contains(outcome.output, "Fuzzing the cubin reader");
}
END_TEST

int main(void) {
    if (!is_installed("clang")) {
        puts("clang is not installed, so the readers are not fuzzed.");
        return 0;
    }
    Suite *suite = suite_create("simulator: fuzzing");
    tcase_add_test(new_test_case(suite, "readers"), the_readers_survive_damaged_input);
    return run_suite(suite);
}
