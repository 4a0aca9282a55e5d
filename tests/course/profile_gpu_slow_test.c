// What `cuda-ladder profile` does with a GPU, on a machine that has none. In a copy of the course
// the probe claims a GPU, the simulator stands in for its runtime, and a script plays ncu.
#include <stdlib.h>

#include "support/course_copy.h"
#include "support/tsv.h"

// `nsight` is a shell command that prints what ncu would write to its log.
static struct path course_with_gpu(const char *name, const char *nsight) {
    struct path course = copy_course(name, true);
    write_script_in(&course, "build/gpu-probe", "echo 75 4194304 8000000000 0 none Pretend GPU");
    struct outcome edited = run_command(WORDS("sed", "-i", "/^CUDA_RUNTIME=/s|=.*|=build/libsim.a|",
                                              path_of("%s/build/tools.conf", course.name).name));
    assert_status(edited, 0);
    write_script_in(&course, "ncu",
                    path_of("case \"$*\" in *'--clock-control none'*) ;; *) exit 9 ;; esac\n"
                            "while [ \"$1\" != --log-file ]; do shift; done\n%s >\"$2\"",
                            nsight)
                        .name);
    setenv("PATH", path_of("%s:%s", course.name, getenv("PATH")).name, 1);
    return course;
}

#define PROFILE_IN(course, ...)                                                                    \
    run_command(WORDS(path_of("%s/build/cuda-ladder", (course).name).name, "profile",              \
                      "--device=gpu", __VA_ARGS__))

// The file holds what Nsight Compute printed for launches 0, 1 and 74 of that program on an H200.
START_TEST(times_and_counters_reach_their_launches) {
    struct path course = course_with_gpu("counters", "cat tests/course/profiled/nsight.csv");
    struct outcome run = PROFILE_IN(course, "--format=tsv", "tests/sim/counters/patterns.cu");
    assert_status(run, 0);
    ck_assert_int_eq(tsv_row_count(run.output), 83);
    for (int row = 0; row < 83; row++)
        ck_assert_double_gt(tsv_number(run.output, row, "measured_ms"), 0);
    ck_assert_double_eq(tsv_number(run.output, 1, "measured_warp_instructions"), 48);
    ck_assert_double_eq(tsv_number(run.output, 74, "measured_shared_load_wavefronts"), 1024);
    ck_assert_int_eq(tsv_cell(run.output, 2, "measured_warp_instructions").text[0], '\0');
}
END_TEST

START_TEST(counters_of_other_kernels_are_not_taken) {
    struct path course = course_with_gpu("others", "cat tests/course/profiled/nsight.csv");
    struct outcome run = PROFILE_IN(course, "tests/sim/counters/kernels.cu");
    assert_contains(run.output, "Nsight Compute gave no counters");
    assert_lacks(run.output, "by Nsight Compute");
}
END_TEST

START_TEST(an_exercise_is_timed_where_counters_are_forbidden) {
    struct path course = course_with_gpu("forbidden", "echo '==ERROR== ERR_NVGPUCTRPERM - no'");
    struct outcome run = PROFILE_IN(course, "--exercise=05", "--solution", "--size=4096");
    assert_status(run, 0);
    assert_contains(run.output, "Measured times are from Pretend GPU");
    assert_contains(run.output, "\nmeasured time");
    assert_contains(run.output, "does not permit you to read the GPU's counters");
    assert_lacks(run.output, "other launches");
}
END_TEST

START_TEST(launches_beside_a_graph_are_timed) {
    struct path course = course_with_gpu("graph", "true");
    struct outcome run = PROFILE_IN(course, "--format=tsv", "tests/course/profiled/graph.cu");
    assert_status(run, 0);
    ck_assert_int_eq(tsv_row_count(run.output), 4);
    for (int row = 0; row < 4; row++)
        ck_assert_int_eq(tsv_cell(run.output, row, "measured_ms").text[0] != '\0', row % 3 == 0);

    run = PROFILE_IN(course, "tests/course/profiled/graph.cu");
    assert_contains(run.output, "The launches that a graph made have no measured times");
    assert_contains(run.output, "their estimated time");
    assert_lacks(run.output, "failed on the GPU");
    assert_lacks(run.output, "other launches");
}
END_TEST

START_TEST(a_faulty_program_stays_off_the_gpu) {
    struct path course = course_with_gpu("faulty", "true");
    struct outcome run = PROFILE_IN(course, "tests/course/profiled/sample.cu", "--", "stray");
    assert_status(run, 1);
    assert_contains(run.output, "nothing was run on the GPU");
    assert_lacks(run.output, "measured time");
}
END_TEST

int main(void) {
    Suite *suite = suite_create("profile on a GPU");
    TCase *gpu = new_test_case(suite, "gpu");
    tcase_add_test(gpu, times_and_counters_reach_their_launches);
    tcase_add_test(gpu, counters_of_other_kernels_are_not_taken);
    tcase_add_test(gpu, an_exercise_is_timed_where_counters_are_forbidden);
    tcase_add_test(gpu, launches_beside_a_graph_are_timed);
    tcase_add_test(gpu, a_faulty_program_stays_off_the_gpu);
    return run_suite(suite);
}
