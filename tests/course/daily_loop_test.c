// What a learner does between gradings: looking at progress, mistyping, starting again, cleaning.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/course_copy.h"

#define FIRST_SKELETON "tests/exercises/01_vector_mult/skeleton.cu"

// For the tests that change nothing in it.
static struct path untouched;

static void copy_untouched(void) {
    untouched = copy_course("untouched", true);
}

START_TEST(make_starts_no_compiler_when_nothing_has_changed) {
    struct path course = copy_course("unchanged", true);
    const char *leave_mark = "touch \"$0.started\"";
    write_script_in(&course, "nvcc", leave_mark);
    struct outcome edited = run_command(
        WORDS("sed", "-i", "s|^NVCC=.*|NVCC=./nvcc|", path_in(&course, "build/tools.conf").name));
    assert_status(edited, 0);
    run_command(
        WORDS("touch", "-r", "build/tools.conf", path_in(&course, "build/tools.conf").name));
    write_in(&course, FIRST_FILE, "// started\n");

    struct outcome status = make_in(&course, WORDS("status"));
    assert_contains(status.output, "type make ex01");
    ck_assert_str_eq(status.errors, "");
    ck_assert(!file_exists(path_in(&course, "nvcc.started").name));
}
END_TEST

START_TEST(reset_keeps_every_version_beside_the_skeleton) {
    struct path course = copy_course("reset", true);
    write_in(&course, FIRST_FILE, "// first try\n");
    struct outcome first = make_in(&course, WORDS("reset01"));
    assert_contains(first.output, "vector_mult.cu.1.bak");
    write_in(&course, FIRST_FILE, "// second try\n");
    struct outcome again = make_in(&course, WORDS("reset1", "reset01"));
    assert_status(again, 0);
    assert_contains(again.output, "is the skeleton already");

    ck_assert_str_eq(read_in(&course, FIRST_FILE), file_contents(FIRST_SKELETON));
    ck_assert_str_eq(read_in(&course, FIRST_FILE ".1.bak"), "// first try\n");
    ck_assert_str_eq(read_in(&course, FIRST_FILE ".2.bak"), "// second try\n");
    ck_assert(!file_exists(path_in(&course, FIRST_FILE ".3.bak").name));
}
END_TEST

START_TEST(a_deleted_file_leads_to_reset_which_brings_it_back) {
    struct path course = copy_course("deleted", true);
    ck_assert_int_eq(remove(path_in(&course, FIRST_FILE).name), 0);
    write_in(&course, SECOND_FILE, "");
    struct outcome lost = make_in(&course, WORDS("status", "ex01"));
    assert_contains(lost.output, "02_shared_dot           its file is empty");
    assert_contains(lost.output, "type make reset01");
    assert_contains(lost.errors, "is missing. For a fresh one, type make reset01");
    make_in(&course, WORDS("reset01"));
    ck_assert_str_eq(read_in(&course, FIRST_FILE), file_contents(FIRST_SKELETON));
}
END_TEST

START_TEST(clean_removes_what_was_built_and_nothing_else) {
    struct path course = copy_course("clean", true);
    const char *own[] = {FIRST_FILE, (FIRST_FILE ".1.bak"), ".progress", "build/mine.cu",
                         "build/objects/notes"};
    make_in(&course, WORDS("status"));
    for (size_t i = 0; i < COUNT_OF(own); i++)
        write_in(&course, own[i], "mine\n");
    struct outcome cleaned = make_in(&course, WORDS("clean"));
    assert_contains(cleaned.output, "build/mine.cu");
    for (size_t i = 0; i < COUNT_OF(own); i++)
        ck_assert_str_eq(read_in(&course, own[i]), "mine\n");

    remove(path_in(&course, "build/mine.cu").name);
    remove(path_in(&course, "build/objects/notes").name);
    cleaned = make_in(&course, WORDS("clean"));
    ck_assert_msg(!file_exists(path_in(&course, "build").name), "%s", cleaned.both);
}
END_TEST

START_TEST(a_copy_without_solutions_points_to_none) {
    struct path course = copy_course("no solutions", true);
    file_remove_tree(path_in(&course, "solutions").name);
    struct outcome solution = make_in(&course, WORDS("sol01"));
    ck_assert_int_ne(solution.status, 0);
    assert_contains(solution.errors, "no worked solution");

    write_in(&course, ".progress", "cuda-ladder progress 1\n01_vector_mult 0 0 99\n");
    write_in(&course, FIRST_FILE, "// started\n");
    struct outcome others = make_in(&course, WORDS("status", "hint01", "reset01"));
    assert_status(others, 0);
    assert_contains(others.output, "That was the last hint.");
    assert_lacks(others.both, "solutions/");

    struct path fresh = scratch_path("fresh");
    ladder_in(&course, WORDS("init", fresh.name));
    ck_assert_str_eq(read_in(&fresh, FIRST_FILE), file_contents(FIRST_SKELETON));
}
END_TEST

START_TEST(a_parallel_make_grades_one_exercise_at_a_time) {
    struct path course = copy_course("parallel", true);
    write_in(&course, FIRST_FILE, "#error first\n");
    write_in(&course, SECOND_FILE, "#error second\n");
    struct outcome checked = make_in(&course, WORDS("-j", "-k", "check", "status"));
    ck_assert_int_ne(checked.status, 0);
    assert_lacks(checked.errors, "jobserver");
    const char *status = strstr(checked.output, "CUDA Ladder, with");
    ck_assert_ptr_nonnull(status);
    assert_contains(status, "01_vector_mult          failing");
    assert_contains(status, "02_shared_dot           failing");
}
END_TEST

static const struct {
    const char *target, *next_word, *says;
} typos[] = {
    {"chek", NULL, "Did you mean: make check\n"},
    {"exx7", NULL, "Did you mean: make ex07\n"},
    {"hint", "7", "Did you mean: make hint07\n"},
    {"hint", NULL, "Did you mean: make hint01\n"},
    {"transpose", NULL, "Did you mean: make ex09\n"},
    {"vector_mult", NULL, "Did you mean: make ex01\n"},
    {SECOND_FILE, NULL, "Did you mean: make ex02\n"},
    {"ex99", NULL, "there is no exercise '99'"},
    {"test-smi", NULL, "Did you mean: make test-sim\n"},
    {"it's $HOME", NULL, "There is no make it's $HOME.\nmake help lists"},
    {"ex01", "src=copy.cu", "Write src in capitals: SRC=copy.cu"},
};

START_TEST(a_mistyped_command_gets_a_suggestion) {
    struct outcome typed = make_in(&untouched, WORDS(typos[_i].target, typos[_i].next_word));
    ck_assert_int_ne(typed.status, 0);
    assert_contains(typed.errors, typos[_i].says);
}
END_TEST

// The progress table, as a terminal receives it.
static struct path status_on_terminal(void) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && unlockpt(terminal) == 0);
    run_command(WORDS("sh", "-c", "\"$0\" status --device=sim >\"$1\"",
                      path_in(&untouched, "build/cuda-ladder").name, ptsname(terminal)));
    struct path shown = {0};
    size_t length = 0;
    ssize_t count;
    while ((count = read(terminal, shown.name + length, sizeof shown.name - 1 - length)) > 0)
        length += count;
    close(terminal);
    assert_contains(shown.name, "not started");
    return shown;
}

START_TEST(colour_is_for_a_terminal_that_has_not_refused_it) {
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    ck_assert_ptr_nonnull(strchr(status_on_terminal().name, '\033'));
    struct outcome piped = ladder_in(&untouched, WORDS("status", "--device=sim"));
    assert_contains(piped.output, "01_vector_mult          not started");
    assert_lacks(piped.output, "\033");
    setenv("NO_COLOR", "1", 1);
    ck_assert_ptr_null(strchr(status_on_terminal().name, '\033'));
}
END_TEST

int main(void) {
    Suite *suite = suite_create("the daily loop");
    TCase *changing = new_test_case(suite, "changing");
    tcase_add_test(changing, make_starts_no_compiler_when_nothing_has_changed);
    tcase_add_test(changing, reset_keeps_every_version_beside_the_skeleton);
    tcase_add_test(changing, a_deleted_file_leads_to_reset_which_brings_it_back);
    tcase_add_test(changing, clean_removes_what_was_built_and_nothing_else);
    tcase_add_test(changing, a_copy_without_solutions_points_to_none);
    tcase_add_test(changing, a_parallel_make_grades_one_exercise_at_a_time);

    TCase *looking = new_test_case(suite, "looking");
    tcase_add_unchecked_fixture(looking, copy_untouched, NULL);
    tcase_add_loop_test(looking, a_mistyped_command_gets_a_suggestion, 0, COUNT_OF(typos));
    tcase_add_test(looking, colour_is_for_a_terminal_that_has_not_refused_it);
    return run_suite(suite);
}
