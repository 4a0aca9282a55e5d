// The `build` stage: compiles the file twice at once, and a third time for a GPU of another kind
// than the model. It checks the file against the contract, and links the runners that the later
// stages start.
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "grader/grading.h"
#include "grader/runner_parts.h"
#include "grader/stages/contract.h"
#include "toolchain/compile.h"
#include "toolchain/link.h"

enum object {
    OBJECT_DEBUG,
    OBJECT_OPTIMISED,
    OBJECT_FOR_DEVICE, // only where the optimised one will not do for the machine's GPU
    OBJECT_EMPTY_CACHE,
    OBJECT_SOLUTION,
    OBJECT_COUNT
};

struct build {
    struct grading *grading;
    struct compilation objects[OBJECT_COUNT];
    struct command optimised_code; // for the linker, beside the debug build
    struct text functions;         // those that the file defines
    bool is_listed;                // whether nm could list them
};

static void set_all(struct grading *grading, enum status status, const char *summary) {
    for (int i = 0; i < grading->result.function_count; i++)
        verdict_set(&grading->result.functions[i].stages[STAGE_BUILD], status, "%s", summary);
}

// Tools fail in many ways on a full disk, and none of them is the student's doing.
static void fail_all(struct grading *grading, bool machine_fault, const char *summary) {
    if (workspace_is_full(&grading->toolchain.workspace))
        set_all(grading, STATUS_UNCHECKED, "the disk that holds temporary files is full");
    else if (machine_fault)
        set_all(grading, STATUS_UNCHECKED, "a fault of this machine or of the course's own files");
    else
        set_all(grading, STATUS_FAIL, summary);
}

// When a definition disagrees with the contract, nvcc names the function but not the fix.
static void note_clashes(struct grading *grading) {
    struct text *messages = &grading->result.compiler_messages;
    for (int i = 0; i < grading->result.function_count; i++) {
        const char *name = grading->exercise->functions[i].name, *said = text_string(messages);
        bool named = strstr(said, phrase_of("function \"%s", name).text) ||
                     strstr(said, phrase_of("\"void %s(", name).text) ||
                     strstr(said, phrase_of(" %s(", name).text);
        bool clash = strstr(said, "linkage") || strstr(said, "return type alone") ||
                     strstr(said, "redeclared") || strstr(said, "incompatible with \"void");
        if (!named || !clash) continue;
        text_add(messages, "note: the contract asks for a plain host function, exactly: ");
        contract_add_declaration(grading->contract.name, name, messages);
        text_add(messages, "\n");
    }
}

struct compile_request build_solution_request(const struct grading *grading) {
    return (struct compile_request){grading->solution.name, grading->contract.name,
                                    COMPILE_OPTIMISED, .use_cache = true};
}

static bool is_students(enum object object) {
    return object == OBJECT_DEBUG || object == OBJECT_OPTIMISED || object == OBJECT_FOR_DEVICE;
}

static enum object object_for_device(const struct grading *grading) {
    return compile_needs_device_build(&grading->toolchain) ? OBJECT_FOR_DEVICE : OBJECT_OPTIMISED;
}

// The model decides whether the file compiles. What only the machine's GPU refuses is no fault.
static void set_gpu_aside(struct grading *grading, const char *what) {
    struct device *device = &grading->toolchain.device;
    device_set_aside(device, phrase_of("%s does not compile for %.100s", what, device->name).text);
    grading->confined.device = *device;
}

static bool compile_all(struct build *build) {
    struct grading *grading = build->grading;
    struct toolchain *toolchain = &grading->toolchain;
    struct path empty_cache = runner_parts_kernel_source(&toolchain->tools);
    const struct compile_request requests[OBJECT_COUNT] = {
        [OBJECT_DEBUG] = {grading->source.name, grading->contract.name, COMPILE_DEBUG,
                          .use_cache = grading->options.solution},
        [OBJECT_OPTIMISED] = {grading->source.name, grading->contract.name, COMPILE_OPTIMISED,
                              .use_cache = grading->options.solution},
        [OBJECT_FOR_DEVICE] = {grading->source.name, grading->contract.name, COMPILE_FOR_DEVICE,
                               .use_cache = grading->options.solution},
        [OBJECT_EMPTY_CACHE] = {empty_cache.name, NULL, COMPILE_FOR_DEVICE, .use_cache = true},
        [OBJECT_SOLUTION] = {grading->solution.name, grading->contract.name, COMPILE_FOR_DEVICE,
                             .use_cache = true},
    };
    bool has_gpu = toolchain->device.is_gpu;
    const bool needed[OBJECT_COUNT] = {[OBJECT_DEBUG] = true,
                                       [OBJECT_OPTIMISED] = true,
                                       [OBJECT_FOR_DEVICE] = compile_needs_device_build(toolchain),
                                       [OBJECT_EMPTY_CACHE] = has_gpu,
                                       [OBJECT_SOLUTION] = has_gpu && grading->has_solution};
    for (enum object i = 0; i < OBJECT_COUNT; i++)
        if (needed[i])
            compile_start(&build->objects[i], is_students(i) ? &grading->confined : toolchain,
                          &requests[i]);

    // Once the first has failed, the others have nothing to add, and may take as long to fail.
    // Otherwise its functions are listed while they go on.
    if (compile_finish(&build->objects[OBJECT_DEBUG])) {
        build->is_listed = contract_list_functions(
            &grading->confined.sandbox, build->objects[OBJECT_DEBUG].object.name, &build->functions,
            &grading->result.compiler_messages);
        for (enum object i = OBJECT_OPTIMISED; i < OBJECT_COUNT; i++)
            if (needed[i]) compile_finish(&build->objects[i]);
    }

    // Both builds of the student's file give the same messages, but only the optimised one has
    // those of ptxas.
    enum object shown = build->objects[OBJECT_DEBUG].failed ? OBJECT_DEBUG : OBJECT_OPTIMISED;
    for (enum object i = OBJECT_FOR_DEVICE; i < OBJECT_COUNT; i++) {
        if (!build->objects[i].failed || build->objects[shown].failed) continue;
        if (build->objects[i].machine_fault || !needed[OBJECT_FOR_DEVICE])
            shown = i;
        else if (toolchain->device.is_gpu)
            set_gpu_aside(grading, is_students(i) ? "this file" : "the exercise");
    }
    const struct compilation *compilation = &build->objects[shown];
    text_add_quoted(&grading->result.compiler_messages, text_string(&compilation->messages), "");
    if (!compilation->failed) {
        if (toolchain->device.is_gpu)
            sandbox_show(&grading->confined.sandbox,
                         build->objects[OBJECT_EMPTY_CACHE].object.name);
        return true;
    }
    fail_all(grading, compilation->machine_fault || !is_students(shown), "does not compile");
    note_clashes(grading);
    return false;
}

static bool check_contract(struct build *build) {
    struct grading *grading = build->grading;
    if (!build->is_listed) {
        set_all(grading, STATUS_UNCHECKED, "nm, from binutils, does not run");
        return false;
    }
    bool any = false;
    for (int i = 0; i < grading->result.function_count; i++) {
        struct function_result *function = &grading->result.functions[i];
        struct verdict *verdict = &function->stages[STAGE_BUILD];
        if (contract_is_defined(&build->functions, function->name)) {
            verdict->status = STATUS_PASS;
            any = true;
        } else {
            verdict_set(verdict, STATUS_FAIL, "not defined as the contract asks");
            contract_explain_missing(grading->contract.name, &build->functions, function->name,
                                     &verdict->explanation);
        }
    }
    return any;
}

static void add_optimised_code(const struct build *build, struct command *inputs) {
    if (build->optimised_code.count)
        command_add_all(inputs, (const char *const *)build->optimised_code.words);
}

static void start_runner_link(struct build *build, struct linking *linking, enum program program) {
    const enum object holds[PROGRAM_COUNT] = {[PROGRAM_DEBUG] = OBJECT_DEBUG,
                                              [PROGRAM_OPTIMISED] = OBJECT_OPTIMISED,
                                              [PROGRAM_GPU] = object_for_device(build->grading),
                                              [PROGRAM_SOLUTION] = OBJECT_SOLUTION,
                                              [PROGRAM_SIMULATED_SOLUTION] = OBJECT_SOLUTION,
                                              [PROGRAM_SECOND_DEBUG] = OBJECT_DEBUG};
    struct grading *grading = build->grading;
    bool on_gpu = program_is_on_gpu(program);
    enum link_runtime runtime = on_gpu ? LINK_GPU : LINK_SIMULATOR;
    struct command inputs = {0};
    command_add(&inputs, "%s", build->objects[holds[program]].object.name);
    if (program == PROGRAM_DEBUG) add_optimised_code(build, &inputs);
    runner_parts_add(&inputs, &grading->toolchain.tools, runtime);
    if (on_gpu) command_add(&inputs, "%s", build->objects[OBJECT_EMPTY_CACHE].object.name);

    // The file's own main may call a function that is missing. That must not stop the others.
    for (int i = 0; i < grading->result.function_count && !program_is_solution(program); i++)
        if (grading->result.functions[i].stages[STAGE_BUILD].status == STATUS_FAIL)
            command_add(&inputs, "-Wl,--defsym=%s=__wrap_main", grading->result.functions[i].name);
    link_start(linking, grading_toolchain(grading, program), runtime, &inputs);
    linking->stub = "runner_stub";
    command_free(&inputs);
}

static void link_runners(struct build *build) {
    struct grading *grading = build->grading;
    bool has_gpu = grading->toolchain.device.is_gpu;
    const bool needed[PROGRAM_COUNT] = {[PROGRAM_DEBUG] = true,
                                        [PROGRAM_OPTIMISED] = true,
                                        [PROGRAM_GPU] = has_gpu,
                                        [PROGRAM_SOLUTION] = has_gpu && grading->has_solution};
    struct linking links[PROGRAM_COUNT];
    for (int program = 0; program < PROGRAM_COUNT; program++)
        if (needed[program]) start_runner_link(build, &links[program], program);

    bool failed = false;
    for (int program = 0; program < PROGRAM_COUNT; program++) {
        if (!needed[program]) continue;
        struct text messages = {0};
        enum link_outcome outcome = link_finish(&links[program], &messages);
        if (outcome == LINK_DONE) grading->programs[program] = links[program].program;
        if (program == PROGRAM_DEBUG) grading->missing_feature = links[program].missing_feature;
        if (outcome != LINK_DONE && !failed) {
            failed = true;
            text_add_quoted(&grading->result.compiler_messages, text_string(&messages), "");
            fail_all(grading, outcome == LINK_MACHINE_FAULT || program == PROGRAM_SOLUTION,
                     "does not link");
        }
        text_free(&messages);
    }
}

// For a program that most gradings do without.
static bool build_late(struct grading *grading, enum program program, enum object object,
                       const struct compile_request *request, struct text *messages) {
    struct path *path = &grading->programs[program];
    if (path->name[0]) return true;
    struct build build = {.grading = grading};
    struct compilation *compilation = &build.objects[object];
    compile_start(compilation, grading_toolchain(grading, program), request);
    if (compile_finish(compilation)) {
        struct linking linking;
        start_runner_link(&build, &linking, program);
        if (link_finish(&linking, messages) == LINK_DONE) *path = linking.program;
    }
    text_add(messages, "%s", text_string(&compilation->messages));
    compile_free(compilation);
    return path->name[0];
}

bool build_simulated_solution(struct grading *grading, struct verdict *verdict) {
    struct compile_request request = build_solution_request(grading);
    return build_late(grading, PROGRAM_SIMULATED_SOLUTION, OBJECT_SOLUTION, &request,
                      &verdict->explanation);
}

bool build_second_debug(struct grading *grading) {
    struct compile_request request = {grading->source.name, grading->contract.name, COMPILE_DEBUG,
                                      .with_optimised_macros = true};
    struct text ignored = {0};
    bool built = build_late(grading, PROGRAM_SECOND_DEBUG, OBJECT_DEBUG, &request, &ignored);
    text_free(&ignored);
    return built;
}

// build/ex04: the file with its own main. One left from an older version must not linger.
static struct path own_program(const struct grading *grading) {
    return path_of("%s/%s%s", grading->toolchain.tools.programs.name,
                   grading->options.solution ? "sol" : "ex", grading->label.text);
}

static void start_own_program(struct build *build, struct linking *linking) {
    struct toolchain *toolchain = &build->grading->toolchain;
    bool on_gpu = toolchain->device.is_gpu;
    struct command inputs = {0};
    command_add(
        &inputs, "%s",
        build->objects[on_gpu ? object_for_device(build->grading) : OBJECT_DEBUG].object.name);
    if (!on_gpu) add_optimised_code(build, &inputs);
    link_start(linking, toolchain, on_gpu ? LINK_GPU : LINK_SIMULATOR, &inputs);
    command_free(&inputs);
}

// The verdict does not depend on this: a file need not have a main.
static void finish_own_program(const struct grading *grading, struct linking *linking) {
    struct text ignored = {0};
    if (link_finish(linking, &ignored) == LINK_DONE)
        file_copy(linking->program.name, own_program(grading).name, &ignored);
    text_free(&ignored);
}

void stage_build(struct grading *grading) {
    struct build build = {.grading = grading};
    bool wants_own = !grading->options.record && grading->options.sandbox == SANDBOX_NONE;
    if (wants_own) unlink(own_program(grading).name);
    if (compile_all(&build) && check_contract(&build)) {
        link_add_optimised(&build.optimised_code, &grading->confined,
                           build.objects[OBJECT_OPTIMISED].object.name);
        struct linking own;
        if (wants_own) start_own_program(&build, &own);
        link_runners(&build);
        if (wants_own) finish_own_program(grading, &own);
    }
    for (int i = 0; i < OBJECT_COUNT; i++)
        compile_free(&build.objects[i]);
    command_free(&build.optimised_code);
    text_free(&build.functions);
}
