#include "sim/profile/machine_code.h"

#include <stdlib.h>

#include "base/memory.h"
#include "gpu/limits.h"
#include "gpu/rates.h"
#include "sim/profile/alignment.h"
#include "sim/profile/folding.h"
#include "sim/profile/unrolling.h"

enum { CLOCKS_PER_STEP = 5, SPECIAL_CLOCKS = 18, LONGEST_PREDICATED = 8 };

static struct sim_machine_op costing(float slots, enum sim_pipe pipe) {
    float latency = pipe == SIM_SPECIAL_PIPE ? SPECIAL_CLOCKS : CLOCKS_PER_STEP;
    return (struct sim_machine_op){.slots = slots, .latency = slots * latency, .pipe = pipe};
}

// Between a float and a narrower one, or a pair of those.
static bool only_resizes(const struct ptx_instruction *ptx) {
    return ptx_is_float(ptx->type) && ptx_is_float(ptx->source_type) && ptx->type != PTX_F64 &&
           ptx->source_type != PTX_F64 && !(ptx->flags & PTX_TO_INTEGER);
}

static struct sim_machine_op translate_float(const struct ptx_instruction *ptx,
                                             enum ptx_cost cost) {
    bool is_double = ptx->type == PTX_F64 || ptx->source_type == PTX_F64;
    enum sim_pipe pipe = is_double ? SIM_DOUBLE_PIPE : SIM_FLOAT_PIPE;
    switch (cost) {
    case PTX_COST_SIGN: return costing(0, pipe); // folded into the instruction that uses it
    case PTX_COST_ADD:
    case PTX_COST_MULTIPLY: return costing(1, pipe);
    case PTX_COST_DIVIDE:
        if (ptx->flags & PTX_APPROX) return costing(1, SIM_SPECIAL_PIPE);
        return costing(is_double ? 16 : 11, pipe); // a guess, and Newton's method
    case PTX_COST_CONVERT: return costing(1, only_resizes(ptx) ? SIM_LOGIC_PIPE : SIM_SPECIAL_PIPE);
    case PTX_COST_SPECIAL: return costing(1, SIM_SPECIAL_PIPE);
    default: return costing(1, is_double ? SIM_DOUBLE_PIPE : SIM_LOGIC_PIPE);
    }
}

// Most 64-bit arithmetic makes addresses, and ptxas fuses a multiply or shift with the add after
// it.
static struct sim_machine_op translate_integer(const struct ptx_instruction *ptx,
                                               enum ptx_cost cost) {
    bool is_long = ptx_type_bytes(ptx->type) == 8;
    switch (cost) {
    case PTX_COST_CONVERT: return costing(is_long ? 0.5F : 0, SIM_ANY_PIPE);
    case PTX_COST_ADD: return costing(is_long ? 1.3F : 1, SIM_ANY_PIPE);
    case PTX_COST_SHIFT_LEFT: return costing(0.5F, SIM_ANY_PIPE);
    case PTX_COST_MULTIPLY:
        return costing(ptx->mode == PTX_WIDE ? 0.3F : is_long ? 3 : 1, SIM_MULTIPLY_PIPE);
    case PTX_COST_DIVIDE: return costing(is_long ? 70 : 25, SIM_ANY_PIPE); // there is no divider
    case PTX_COST_SPECIAL: return costing(1, SIM_SPECIAL_PIPE);
    default: return costing(ptx->type == PTX_PRED ? 0 : is_long ? 2 : 1, SIM_LOGIC_PIPE);
    }
}

static unsigned count_operations(const struct ptx_instruction *ptx) {
    bool makes_address =
        !ptx_is_float(ptx->type) && (ptx_type_bytes(ptx->type) == 8 || ptx->mode == PTX_WIDE);
    return makes_address ? 0 : ptx_opcodes[ptx->opcode].operations;
}

// The hardware's mma is 16 x 8, and wmma is made of those. TF32 runs at half the rate.
static struct sim_machine_op translate_product(const struct ptx_instruction *ptx,
                                               const struct gpu_model *gpu) {
    const struct ptx_matrix *matrix = &ptx->matrix;
    unsigned sums = ptx_rows_of_warp(matrix) * matrix->n, multiply_adds = sums * matrix->k;
    bool is_wgmma = ptx->opcode == PTX_WGMMA;
    double rate = gpu->tensor_lanes * (matrix->factor_type == PTX_TF32 ? 0.5 : 1) *
                  (gpu->capability == 90 && !is_wgmma ? MODEL_HOPPER_MMA_SHARE : 1);
    return (struct sim_machine_op){.slots = is_wgmma ? 1 : (float)sums / (16 * 8),
                                   .latency = is_wgmma ? 0 : MODEL_TENSOR_LATENCY,
                                   .tensor_clocks = (float)(multiply_adds / rate),
                                   .operations = 2 * multiply_adds / GPU_WARP_SIZE};
}

static struct sim_machine_op translate(const struct ptx_instruction *ptx,
                                       const struct gpu_model *gpu) {
    if (ptx_has(ptx, PTX_MULTIPLIES_MATRICES)) return translate_product(ptx, gpu);
    enum ptx_cost cost = ptx_opcodes[ptx->opcode].cost;
    if (cost == PTX_COST_NONE || ptx->flags & PTX_ADDED) return costing(0, SIM_ANY_PIPE);
    if (cost == PTX_COST_ONE) return costing(1, SIM_ANY_PIPE);
    if (cost == PTX_COST_MOVE) return costing(ptx->inputs[0].bank == PTX_SPECIALS, SIM_ANY_PIPE);
    bool is_float = ptx_is_float(ptx->type) || ptx_is_float(ptx->source_type);
    struct sim_machine_op op = is_float ? translate_float(ptx, cost) : translate_integer(ptx, cost);
    op.operations = count_operations(ptx);
    return op;
}

static bool ends_straight_line(const struct ptx_instruction *ptx) {
    return ptx_has(ptx, PTX_CONTROL | PTX_SYNCHRONISES);
}

// ptxas turns a short `if` into predicates, but not one that holds another `if` around a load from
// global memory. That stays a branch, so later loads cannot start until its own has been used.
static void find_predicates(const struct ptx_function *function, struct sim_machine_op *ops) {
    for (size_t i = 0; i < function->code_count; i++) {
        const struct ptx_instruction *branch = &function->code[i];
        if (branch->opcode != PTX_BRA || branch->target <= i) continue;
        float skipped = 0;
        size_t end = i + 1, inner_end = 0;
        for (; end < branch->target && skipped <= LONGEST_PREDICATED; end++) {
            const struct ptx_instruction *ptx = &function->code[end];
            bool is_else = ptx->opcode == PTX_BRA && ptx->target > end;
            if (ends_straight_line(ptx) && !is_else) break;
            if (is_else && ptx->flags & PTX_GUARDED && ptx->target < branch->target)
                inner_end = ptx->target;
            if (end < inner_end && ptx->opcode == PTX_LD && ptx->space == PTX_GLOBAL) break;
            skipped += is_else ? 0 : ops[end].slots;
        }
        if (end == branch->target && skipped <= LONGEST_PREDICATED)
            ops[i] = (struct sim_machine_op){.is_predicate = true, .skipped_slots = skipped};
    }
}

struct merger {
    const struct ptx_function *function;
    struct sim_machine_op *ops;
    struct sim_known_bits *known_bits;
    bool *is_target; // of a branch
};

static bool is_plain_shared(const struct ptx_instruction *ptx) {
    return (ptx->opcode == PTX_LD || ptx->opcode == PTX_ST) && ptx->space == PTX_SHARED &&
           !(ptx->flags & (PTX_GUARDED | PTX_VOLATILE | PTX_ATOMIC));
}

static unsigned bytes_of(const struct ptx_instruction *ptx) {
    return ptx_type_bytes(ptx->type) * ptx->elements;
}

static bool same_operand(struct ptx_operand a, struct ptx_operand b) {
    return a.bank == b.bank && a.row == b.row;
}

// A named array's address is a constant, which may hold part of the offset.
static bool find_distance(const struct ptx_function *function, const struct ptx_instruction *from,
                          const struct ptx_instruction *to, uint64_t *distance) {
    *distance = to->offset - from->offset;
    if (from->inputs[0].bank != PTX_CONSTANTS || to->inputs[0].bank != PTX_CONSTANTS)
        return same_operand(from->inputs[0], to->inputs[0]);
    struct ptx_constant a = function->constants[from->inputs[0].row];
    struct ptx_constant b = function->constants[to->inputs[0].row];
    *distance += b.value - a.value;
    return a.symbol == b.symbol;
}

static bool stops_merging(const struct ptx_instruction *first, const struct ptx_instruction *next) {
    bool is_memory = ptx_has(next, PTX_ACCESSES_MEMORY);
    if (is_memory && next->space == PTX_SHARED && next->opcode != first->opcode) return true;
    for (unsigned i = 0; i < next->output_count; i++)
        if (same_operand(next->outputs[i], first->inputs[0])) return true;
    return ends_straight_line(next);
}

// Merges the access at `first` with later ones, if together they fill `width` aligned bytes.
static bool merge(struct merger *merger, size_t first, unsigned width) {
    const struct ptx_instruction *code = merger->function->code, *leader = &code[first];
    struct sim_known_bits base =
        sim_known_bits_of(merger->function, merger->known_bits, leader->inputs[0]);
    if (1U << base.known < width) return false;

    uint64_t within = (base.value + leader->offset) % width;
    size_t members[4], count = 0;
    unsigned covered = 0;
    for (size_t i = first; i < merger->function->code_count && count < COUNT_OF(members); i++) {
        if (i > first && (merger->is_target[i] || stops_merging(leader, &code[i]))) break;
        uint64_t distance = 0;
        if (!is_plain_shared(&code[i]) || merger->ops[i].shared_bytes != bytes_of(&code[i]) ||
            !find_distance(merger->function, leader, &code[i], &distance) ||
            within + distance >= width)
            continue;
        covered |= ((1U << bytes_of(&code[i])) - 1) << (within + distance);
        members[count++] = i;
    }
    if (covered != (1U << width) - 1) return false;
    for (size_t i = 1; i < count; i++)
        merger->ops[members[i]].slots = merger->ops[members[i]].shared_bytes = 0;
    merger->ops[first].shared_bytes = width;
    return true;
}

static void merge_shared_accesses(const struct ptx_function *function, struct sim_machine_op *ops) {
    struct merger merger = {function, ops, sim_find_known_bits(function),
                            allocate_array(function->code_count + 1, sizeof(bool))};
    for (size_t i = 0; i < function->code_count; i++) {
        ops[i].shared_bytes = bytes_of(&function->code[i]);
        if (function->code[i].opcode == PTX_BRA) merger.is_target[function->code[i].target] = true;
    }
    for (size_t i = 0; i < function->code_count; i++) {
        unsigned bytes = ops[i].shared_bytes;
        if (!is_plain_shared(&function->code[i]) || bytes < 4) continue;
        for (unsigned width = 16; width > bytes && !merge(&merger, i, width);)
            width /= 2;
    }
    free(merger.known_bits);
    free(merger.is_target);
}

struct sim_machine_op *sim_translate(const struct ptx_function *function,
                                     const struct gpu_model *gpu) {
    struct sim_machine_op *ops = allocate_array(function->code_count, sizeof *ops);
    for (size_t i = 0; i < function->code_count; i++)
        ops[i] = translate(&function->code[i], gpu);
    merge_shared_accesses(function, ops);
    find_predicates(function, ops);
    bool *is_folded = sim_find_folded(function);
    for (size_t i = 0; i < function->code_count; i++) {
        // Such a branch is gone, and so holds up no load.
        if (is_folded[i])
            ops[i] = (struct sim_machine_op){.is_predicate = function->code[i].opcode == PTX_BRA};
        ops[i].is_unrolled = sim_repeats_unrolled_loop(function, i);
        if (!ops[i].is_unrolled) continue;
        ops[i].loaded_registers = sim_count_loaded_registers(function, i);
        ops[i].has_indirect_load = sim_loop_has_indirect_load(function, i);
    }
    free(is_folded);
    return ops;
}
