// Whole gradings of programs that misbehave, all of them attempts at exercise 03. They run on the
// simulator only: some never end.
#include <stdlib.h>

#include "support/support.h"

static const char KERNEL[] =
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "__global__ void dot(const int *a, const int *b, int *result, int n) {\n"
    "    int sum = 0;\n"
    "    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)\n"
    "        sum += a[i] * b[i];\n"
    "    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);\n"
    "    if (threadIdx.x % 32 == 0) atomicAdd(result, sum);\n"
    "}\n"
    "#define SIGNATURE void atomic_dot(const int *a, const int *b, int *result, int n)\n"
    "#define WORK cudaMemset(result, 0, 4); dot<<<(n + 4095) / 4096, 256>>>(a, b, result, n);\n";

static struct path attempt(const char *name, const char *code) {
    struct path file = scratch_file(name, path_of("%s%s\n", KERNEL, code).name);
    return path_of("--source=%s", file.name);
}

static struct outcome grade(const char *name, const char *code, const char *option) {
    struct path source = attempt(name, code);
    return run_ladder(WORDS("grade", "03", "--device=sim", source.name, option));
}

static const struct {
    const char *code;
    int status;
    const char *says[3];
} misbehaviours[] = {
    {"SIGNATURE { puts(\"PASS output\"); exit(0); }",
     1,
     {"FAIL output", "called exit(0)", "  | PASS output"}},
    {"#define LEAK { void *p; cudaMalloc(&p, 4); }\n"
     "SIGNATURE { WORK\nLEAK\nLEAK\nLEAK\nLEAK\nLEAK\nLEAK\n}",
     1,
     {"FAIL safety", "error: leak", "There are more findings"}},
    {"SIGNATURE { abort(); }", 1, {"FAIL output", "crashed: Aborted"}},
    {"SIGNATURE { *result = 0; }", 1, {"FAIL output", "error: bad-pointer"}},
    {"__global__ void spin(volatile int *p) { while (*p == 0) {} }\n"
     "SIGNATURE { cudaMemset(result, 0, 4); spin<<<1, 32>>>(result); }",
     1,
     {"FAIL output", "never finished", "error: hang"}},
    {"SIGNATURE { for (;;) puts(\"\\033[2Jagain\"); }",
     1,
     {"had not finished after", "  | ?[2Jagain", "(and more)"}},
    {"SIGNATURE { static int seen, saved;\n"
     "  if (n == seen) { cudaMemcpy(result, &saved, 4, cudaMemcpyHostToDevice); return; }\n"
     "  WORK seen = n; cudaMemcpy(&saved, result, 4, cudaMemcpyDeviceToHost); }",
     1,
     {"FAIL output", "kept between calls"}},
    {"SIGNATURE { WORK cudaMemset((void *)b, 0, 4); }", 1, {"FAIL output", "b is const, but b[0]"}},
    {"SIGNATURE { WORK dot<<<1, 2048>>>(a, b, result, 0); }", 1, {"FAIL output", "error: launch"}},
    {"SIGNATURE { cudaMemset(result, 0, 4); dot<<<1 << 22, 256>>>(a, b, result, n); }",
     3,
     {"UNCHECKED output", "is too large to simulate"}},
    {"SIGNATURE { int *spare; cudaMalloc(&spare, 4); WORK }",
     1,
     {"PASS output", "FAIL safety", "error: leak"}},
    {"void atomic_dot(int *a, int *b, int *result, int n) { WORK }",
     1,
     {"FAIL build", "your file:    atomic_dot(int*, int*, int*, int)",
      "the contract: void atomic_dot(const int *a, const int *b, int *result, int n)"}},
    {"__global__ SIGNATURE {}", 1, {"FAIL build", "asks for a plain host function"}},
    {"SIGNATURE { WORK oops }", 1, {"FAIL build", "attempt.cu:12: error: identifier \"oops\""}},
    {"void helper(int); SIGNATURE { helper(n); }",
     1,
     {"FAIL build", "helper(int) is declared and used, but defined nowhere"}},
    {"SIGNATURE { WORK cudaGraph_t graph; cudaGraphCreate(&graph, 0); "
     "cudaGraphDebugDotPrint(graph, \"/dev/null\", 0); }",
     3,
     {"UNCHECKED output", "does not have this part of CUDA graphs", "not your fault"}},
};

START_TEST(a_misbehaving_program_is_told_what_it_did) {
    struct outcome outcome = grade("attempt.cu", misbehaviours[_i].code, NULL);
    assert_status(outcome, misbehaviours[_i].status);
    for (int i = 0; i < 3 && misbehaviours[_i].says[i]; i++)
        assert_contains(outcome.both, misbehaviours[_i].says[i]);
    assert_lacks(outcome.both, "\nPASS technique");
    ck_assert_uint_lt(strlen(outcome.both), 8000);
}
END_TEST

START_TEST(a_right_file_passes_whatever_its_name_and_its_main) {
    struct outcome outcome =
        grade("my $(file); `é` \"2\".txt", "SIGNATURE { WORK }\nint main() { abort(); }", NULL);
    assert_status(outcome, 0);
    assert_contains(outcome.output, "03 atomic dot, on the simulator\nPASS build\nPASS output");
    assert_lacks(outcome.output, "over the limit");
}
END_TEST

START_TEST(an_estimate_that_passes_only_by_the_models_error_says_so) {
    const char *code = "SIGNATURE { int all = n; n -= n / 3; WORK n = all; WORK WORK }";
    struct outcome outcome = grade("nearly_thrice.cu", code, "--stage=speed");
    assert_status(outcome, 0);
    assert_contains(outcome.output, "over the limit of 1.25, but within the estimate's error");
}
END_TEST

START_TEST(the_line_to_paste_repeats_the_smallest_failing_case) {
    const char *code = "SIGNATURE { if (n > 256) n--; WORK }";
    struct outcome first = grade("tail.cu", code, NULL);
    assert_contains(first.output, "FAIL output     wrong at n = 257\n");
    const char *seed = strstr(first.output, " SIZE=257 SEED=");
    const char *got = strstr(first.output, "result[0]: got");
    ck_assert(seed && got);

    struct path source = attempt("tail.cu", code);
    struct phrase seed_option = phrase_of("--seed=%lu", strtoul(strrchr(seed, '=') + 1, NULL, 10));
    struct phrase same_numbers = phrase_of("%.*s", (int)strcspn(got, "\n"), got);
    struct outcome again = run_ladder(
        WORDS("grade", "03", "--device=sim", source.name, "--size=257", seed_option.text));
    assert_contains(again.output, same_numbers.text);
}
END_TEST

START_TEST(checks_own_variables_cannot_leave_a_stage_out) {
    setenv("CK_RUN_CASE", "build", 1);
    struct outcome outcome = grade("empty.cu", "SIGNATURE {}", NULL);
    unsetenv("CK_RUN_CASE");
    assert_status(outcome, 1);
    assert_contains(outcome.output, "it was never written");
}
END_TEST

START_TEST(a_script_gets_one_row_for_each_function_and_stage) {
    struct outcome outcome = grade("empty.cu", "SIGNATURE {}", "--format=tsv");
    assert_status(outcome, 1);
    ck_assert(starts_with(outcome.output, "exercise\tfunction\tstage\tstatus\tpoints\t"));
    assert_contains(outcome.output, "\n03_atomic_dot\tatomic_dot\toutput\tFAIL\t0\t10\t");
    int lines = 0;
    for (const char *at = outcome.output; *at; at++)
        lines += *at == '\n';
    ck_assert_int_eq(lines, 6);
}
END_TEST

START_TEST(a_missing_function_does_not_stop_the_others) {
    struct path file =
        scratch_file("half.cu", "__global__ void k(const int *a, const int *b, int *c, int n) {\n"
                                "    int i = blockIdx.x * 256 + threadIdx.x;\n"
                                "    if (i < n) c[i] = a[i] * b[i];\n"
                                "}\n"
                                "void vector_mult(const int *a, const int *b, int *c, int n) {\n"
                                "    k<<<(n + 255) / 256, 256>>>(a, b, c, n);\n"
                                "}\n"
                                "int main() { vector_mult_host(0, 0, 0, 0); }\n");
    struct path source = path_of("--source=%s", file.name);
    struct outcome outcome = run_ladder(WORDS("grade", "1", "--device=sim", source.name));
    assert_status(outcome, 1);
    assert_contains(outcome.output, "vector_mult_host is not defined");
    assert_contains(outcome.output, "1 of 2 functions pass, for 5 of 10 points");
}
END_TEST

static const struct {
    const char *exercise, *option, *says;
} mistakes[] = {
    {"03", "--size=0", "SIZE must be n, from 1 to 134217728, not '0'"},
    {"03", "--size=134217729", "SIZE must be"},
    {"07", "--size=3x4", "SIZE must be rows x inner x cols"},
    {"03", "--seed=-1", "SEED must be a whole number"},
    {"03", "--stage=fast", "STAGE must be"},
    {"03", "--format=xml", "FORMAT must be"},
    {"03", "--device=tpu", "DEVICE must be"},
    {"03", "--source=nowhere.cu", "cannot read nowhere.cu: No such file"},
    {"03", "--colour", "'--colour' is not an option"},
    {"77", NULL, "there is no exercise '77'"},
};

START_TEST(a_bad_option_is_refused_by_name) {
    struct outcome outcome =
        run_ladder(WORDS("grade", mistakes[_i].exercise, "--device=sim", mistakes[_i].option));
    assert_status(outcome, 2);
    assert_contains(outcome.errors, mistakes[_i].says);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("verdicts");
    TCase *tests = new_test_case(suite, "verdict");
    tcase_add_loop_test(tests, a_misbehaving_program_is_told_what_it_did, 0,
                        COUNT_OF(misbehaviours));
    tcase_add_test(tests, a_right_file_passes_whatever_its_name_and_its_main);
    tcase_add_test(tests, an_estimate_that_passes_only_by_the_models_error_says_so);
    tcase_add_test(tests, the_line_to_paste_repeats_the_smallest_failing_case);
    tcase_add_test(tests, checks_own_variables_cannot_leave_a_stage_out);
    tcase_add_test(tests, a_script_gets_one_row_for_each_function_and_stage);
    tcase_add_test(tests, a_missing_function_does_not_stop_the_others);
    tcase_add_loop_test(tests, a_bad_option_is_refused_by_name, 0, COUNT_OF(mistakes));
    return run_suite(suite);
}
