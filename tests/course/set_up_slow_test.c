// Set-up from nothing, by each way of fetching the tools. It needs the package registries.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "support/course_copy.h"

// Puts failing stand-ins first on PATH, so that set-up must go on to its next way.
static void break_commands(const char *folder, const char *const *names) {
    ck_assert_int_eq(mkdir(scratch_path(folder).name, 0777), 0);
    for (; *names; names++) {
        struct path file = scratch_file(path_of("%s/%s", folder, *names).name,
                                        "#!/bin/sh\necho no network >&2\nexit 1\n");
        ck_assert_int_eq(chmod(file.name, 0755), 0);
    }
    setenv("PATH", path_of("%s:%s", scratch_path(folder).name, getenv("PATH")).name, 1);
}

static void assert_sets_up(const char *name, const char *says_of_cuda, const char *says_of_check) {
    struct path course = copy_course(name, false);
    struct outcome first = make_in(&course, WORDS("FETCH=always"));
    assert_status(first, 0);
    assert_contains(first.errors, says_of_cuda);
    assert_contains(first.errors, says_of_check);

    struct outcome second = make_in(&course, WORDS("sol02"));
    assert_status(second, 0);
    assert_contains(second.output, "PASS output");
    assert_contains(second.errors, "(.tools/cuda/");
    assert_lacks(second.errors, "Fetching");
    file_remove_tree(course.name);
}

START_TEST(the_tools_come_from_conda_forge) {
    assert_sets_up("conda", "into .tools/cuda, from conda-forge",
                   "into .tools/check, from conda-forge");
}
END_TEST

START_TEST(without_conda_they_come_from_pip_and_apt) {
    break_commands("no-conda", WORDS("micromamba", "mamba", "conda"));
    assert_sets_up("pip", "with pip", "with apt-get download");
}
END_TEST

START_TEST(with_no_way_to_fetch_set_up_says_what_to_install) {
    break_commands("nothing", WORDS("micromamba", "mamba", "conda", "python3"));
    struct path course = copy_course("offline", false);
    struct outcome outcome = make_in(&course, WORDS("FETCH=always"));
    ck_assert_int_ne(outcome.status, 0);
    assert_contains(outcome.errors, "no network");
    assert_contains(outcome.errors, "Install it yourself, or one of micromamba");
    ck_assert(!file_exists(path_of("%s/.tools/cuda", course.name).name));
}
END_TEST

int main(void) {
    Suite *suite = suite_create("set-up");
    TCase *tests = new_test_case(suite, "fetching");
    bool has_conda = false;
    for (const char *const *client = WORDS("micromamba", "mamba", "conda"); *client; client++)
        has_conda |= is_installed(*client);
    if (has_conda)
        tcase_add_test(tests, the_tools_come_from_conda_forge);
    else
        puts("No conda client is installed, so fetching from conda-forge is not tested.");
    tcase_add_test(tests, without_conda_they_come_from_pip_and_apt);
    tcase_add_test(tests, with_no_way_to_fetch_set_up_says_what_to_install);
    return run_suite(suite);
}
