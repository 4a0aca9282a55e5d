// Speed on a GPU. The student's program and the solution take turns on the same inputs,
// a few of which change before every run, and every run's output is checked.
#include "grader/compare.h"
#include "grader/stages/speed.h"
#include "grader/stages/timing.h"
#include "grader/stages/trial.h"

enum { MOST_ATTEMPTS = 3, CHANGES_PER_INPUT = 3 };

// At a size below the timed one, a call this slow ends the stage, so that nobody waits for it.
static const double HOPELESS_MILLISECONDS = 30, HOPELESS_RATIO = 20;

struct race {
    struct trial student, solution;
    struct problem problem;
    struct timing timing;
};

static bool load(struct race *race, struct shape shape) {
    problem_free(&race->problem);
    problem_create(&race->problem, race->student.function, shape,
                   race->student.grading->options.seed);
    return trial_load(&race->student, &race->problem) &&
           trial_load(&race->solution, &race->problem);
}

static bool run_round(struct race *race, bool student_first) {
    struct problem *problem = &race->problem;
    const struct task *task = problem->function->task;
    for (int buffer = 0; buffer < task_buffer_count(task); buffer++) {
        for (int i = 0; i < CHANGES_PER_INPUT && buffer_is_input(&task->buffers[buffer]); i++) {
            size_t index = problem_change_one(problem, buffer);
            child_send_element(&race->student.child, problem, buffer, index);
            child_send_element(&race->solution.child, problem, buffer, index);
        }
    }
    compare_prepare(problem);
    return trial_call(student_first ? &race->student : &race->solution, problem, true) &&
           trial_call(student_first ? &race->solution : &race->student, problem, true);
}

// Sets `hopeless` if three calls in a row are; the first may have paid for loading the kernel.
static bool try_smaller_size(struct race *race, struct shape shape, bool *hopeless) {
    if (!load(race, shape)) return false;
    *hopeless = true;
    for (int round = 0; round < 3 && *hopeless; round++) {
        if (!run_round(race, true)) return false;
        race->timing = (struct timing){.milliseconds = race->student.last.milliseconds,
                                       .solution_milliseconds = race->solution.last.milliseconds};
        *hopeless = race->timing.milliseconds > HOPELESS_MILLISECONDS &&
                    race->timing.milliseconds > HOPELESS_RATIO * race->timing.solution_milliseconds;
    }
    return true;
}

static double ratio_of(struct timing timing) {
    return timing.milliseconds / timing.solution_milliseconds;
}

// A result past the limit is measured again unless it is beyond doubt, and the best attempt counts.
static bool measure(struct race *race, struct shape shape) {
    if (!load(race, shape) || !run_round(race, true)) return false; // the warm-up
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        struct timing_sample sample;
        for (int round = 0; round < TIMING_ROUNDS; round++) {
            if (!run_round(race, round % 2)) return false;
            sample.student[round] = race->student.last;
            sample.solution[round] = race->solution.last;
        }
        struct timing timing = timing_summarise(&sample);
        if (attempt == 0 || ratio_of(timing) < ratio_of(race->timing)) race->timing = timing;
        if (race->problem.function->baseline || ratio_of(timing) <= TIMING_LIMIT ||
            (attempt > 0 && timing_is_clearly_slow(&sample)))
            break;
    }
    return true;
}

static bool run_race(struct race *race) {
    const struct grading *grading = race->student.grading;
    const struct function *function = race->student.function;
    const struct device *device = &grading->toolchain.device;
    const struct shape *sizes = function->task->timing_sizes;
    struct shape timed = grading->options.size;
    if (!timed.size[0])
        timed = sizes[timing_choose_size(function, device->cache_bytes, device->free_bytes)];

    // A size near the timed one costs nearly as much, and would warn of nothing new.
    for (; sizes->size[0] && 8 * shape_volume(*sizes) <= shape_volume(timed); sizes++) {
        bool hopeless = false;
        if (!try_smaller_size(race, *sizes, &hopeless)) return false;
        if (hopeless) return true;
    }
    return measure(race, timed);
}

bool speed_measure(struct grading *grading, int function, struct timing *timing,
                   struct verdict *verdict, struct verdict *solution_verdict) {
    struct race race = {0};
    bool timed =
        trial_start(&race.student, grading, function, PROGRAM_GPU, verdict) &&
        trial_start(&race.solution, grading, function, PROGRAM_SOLUTION, solution_verdict) &&
        run_race(&race);
    *timing = race.timing;
    timing->shape = race.problem.shape;
    trial_stop(&race.student);
    if (race.solution.grading) trial_stop(&race.solution);
    problem_free(&race.problem);
    return timed;
}
