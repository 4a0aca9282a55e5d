// Each seed makes a random kernel, and a twin with one fault planted somewhere in it. The first
// must get no finding and the CPU's result; the second, one kind of finding, on the planted line.
// PLANTED_SEED=n starts at another seed, which is also how to repeat a failure.
#include <stdint.h>
#include <stdlib.h>

#include "sim/planted/steps.h"
#include "support/simulated.h"

enum { SEEDS = 38, MOST_STEPS = 7 };

struct plan {
    unsigned seed, blocks, threads, length;
    const struct step *steps[MOST_STEPS];
    unsigned numbers[MOST_STEPS + 1]; // the last is the fault's
    const struct fault *fault;
    unsigned fault_position, fault_line;
};

static struct plan plans[SEEDS];
static struct path program;

static unsigned random_below(uint64_t *state, unsigned limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 33) % limit;
}

// Consecutive seeds go through every fault.
static struct plan make_plan(unsigned seed) {
    uint64_t state = seed * 0x9E3779B97F4A7C15U;
    struct plan plan = {.seed = seed, .fault = &faults[seed % fault_count]};
    plan.blocks = 2 + random_below(&state, 3);
    plan.threads = 32 * (2 + random_below(&state, 7));
    plan.length = 2 + random_below(&state, MOST_STEPS - 1);
    plan.fault_position = random_below(&state, plan.length + 1);
    for (unsigned i = 0; i < plan.length; i++)
        plan.steps[i] = &steps[random_below(&state, step_count)];
    for (unsigned i = 0; i <= MOST_STEPS; i++)
        plan.numbers[i] = 1 + random_below(&state, plan.threads - 1);
    return plan;
}

static void add_step(struct text *source, const struct plan *plan, unsigned index,
                     const char *code) {
    text_add(source, "{ const unsigned k = %u; unsigned *spare = spares + %u * n;\n%s\n}\n",
             plan->numbers[index], index, code);
}

static unsigned line_of_last_fault(const struct text *source) {
    unsigned line = 1, found = 0;
    for (const char *at = text_string(source); *at; at++) {
        line += *at == '\n';
        if (*at == 'F' && starts_with(at, "FAULT")) found = line;
    }
    return found;
}

static void add_kernel(struct text *source, struct plan *plan, bool is_faulty) {
    text_add(source,
             "__global__ void %s_%u(const unsigned *in, unsigned *spares, const unsigned *fresh, "
             "unsigned *total, unsigned *out) {\n"
             "const unsigned T = %u, n = %u, t = threadIdx.x, i = blockIdx.x * T + t;\n"
             "unsigned v = in[i];\n",
             is_faulty ? "faulty" : "clean", plan->seed, plan->threads,
             plan->blocks * plan->threads);
    for (unsigned i = 0; i <= plan->length; i++) {
        if (is_faulty && i == plan->fault_position)
            add_step(source, plan, MOST_STEPS, plan->fault->code);
        if (i < plan->length) add_step(source, plan, i, plan->steps[i]->code);
    }
    text_add(source, "out[i] = v;\n}\n");
    if (is_faulty) plan->fault_line = line_of_last_fault(source);
}

// All kernels share one compilation, since nvcc takes seconds to start.
static void build_kernels(void) {
    const char *chosen = getenv("PLANTED_SEED");
    unsigned first_seed = chosen ? strtoul(chosen, NULL, 10) : 1;
    struct text source = {0}, launches = {0};
    for (unsigned i = 0; i < SEEDS; i++) {
        struct plan *plan = &plans[i];
        *plan = make_plan(first_seed + i);
        for (int is_faulty = 0; is_faulty <= 1; is_faulty++) {
            add_kernel(&source, plan, is_faulty);
            text_add(&launches, "{%s_%u, %u, %u, %d},\n", is_faulty ? "faulty" : "clean",
                     plan->seed, plan->blocks, plan->threads, MOST_STEPS + 1);
        }
    }
    text_add(&source, "static const launch launches[] = {\n%s};\n", text_string(&launches));
    struct path folder = path_parent(scratch_file("kernels.inc", text_string(&source)).name);
    program = link_simulated(
        compile_to_ptx("tests/sim/planted/main.cu", WORDS("-G", "-w", "-I", folder.name)));
    text_free(&source);
    text_free(&launches);
}

static struct text expected_output(const struct plan *plan) {
    struct state state = {.T = plan->threads, .n = plan->blocks * plan->threads};
    for (unsigned i = 0; i < state.n; i++)
        state.v[i] = input_at(i);
    for (unsigned step = 0; step < plan->length; step++) {
        unsigned next[MOST_THREADS];
        state.k = plan->numbers[step];
        for (unsigned i = 0; i < state.n; i++)
            next[i] = plan->steps[step]->next_value(&state, i);
        memcpy(state.v, next, state.n * sizeof *next);
    }
    struct text output = {0};
    for (unsigned i = 0; i < state.n; i++)
        text_add(&output, "%u\n", state.v[i]);
    text_add(&output, "%u\n", state.total);
    return output;
}

static struct outcome run_kernel(int index, bool is_faulty) {
    return run_command(WORDS(program.name, path_of("%d", 2 * index + is_faulty).name));
}

START_TEST(a_clean_kernel_gets_no_finding_and_the_right_result) {
    const struct plan *plan = &plans[_i];
    struct outcome outcome = run_kernel(_i, false);
    ck_assert_msg(outcome.status == 0 && !*outcome.errors, "PLANTED_SEED=%u:\n%.2000s", plan->seed,
                  outcome.errors);
    struct text expected = expected_output(plan);
    ck_assert_msg(strcmp(outcome.output, text_string(&expected)) == 0,
                  "PLANTED_SEED=%u: the result is wrong", plan->seed);
    text_free(&expected);
}
END_TEST

START_TEST(a_planted_fault_is_the_only_finding) {
    const struct plan *plan = &plans[_i];
    struct outcome outcome = run_kernel(_i, true);
    struct path wanted =
        path_of("kernels.inc:%u: error: %s: ", plan->fault_line, plan->fault->kind);
    const char *found = strstr(outcome.errors, wanted.name);
    bool is_alone = found && strstr(outcome.errors, ": error: ") > found &&
                    !strstr(found + strlen(wanted.name), ": error: ");
    ck_assert_msg(outcome.status == 1 && is_alone,
                  "PLANTED_SEED=%u: wanted only \"%s\", not:\n%.2000s", plan->seed, wanted.name,
                  outcome.errors);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("simulator: planted faults");
    TCase *tests = new_test_case(suite, "random kernels");
    tcase_add_unchecked_fixture(tests, build_kernels, NULL);
    tcase_add_loop_test(tests, a_clean_kernel_gets_no_finding_and_the_right_result, 0, SEEDS);
    tcase_add_loop_test(tests, a_planted_fault_is_the_only_finding, 0, SEEDS);
    return run_suite(suite);
}
