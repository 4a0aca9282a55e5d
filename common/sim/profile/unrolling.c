#include "sim/profile/unrolling.h"

#include <stdlib.h>

#include "base/memory.h"

enum { LONGEST_UNROLLED = 64 }; // instructions

static bool is_marked(const bool *registers, struct ptx_operand operand) {
    return operand.bank == PTX_REGISTERS && registers[operand.row];
}

// Marks the outputs if `is_source` or if an input is marked, and otherwise clears them.
static void pass_marks_on(bool *registers, const struct ptx_instruction *ptx, bool is_source) {
    bool mark = is_source;
    for (unsigned i = 0; i < ptx->input_count; i++)
        mark |= is_marked(registers, ptx->inputs[i]);
    for (unsigned i = 0; i < ptx->output_count; i++)
        if (ptx->outputs[i].bank == PTX_REGISTERS) registers[ptx->outputs[i].row] = mark;
}

static bool adds_variables(const struct ptx_instruction *ptx) {
    return ptx_opcodes[ptx->opcode].cost == PTX_COST_ADD && ptx->inputs[1].bank == PTX_REGISTERS;
}

// No store, barrier or branch may stand between the loads. The trips can be counted on entry only
// if the exit depends on no load, and on no step but a constant one.
static bool can_unroll(const struct ptx_function *function, size_t first, size_t branch) {
    if (branch - first > LONGEST_UNROLLED || function->code[first].forbids_unrolling) return false;
    bool *is_unknown = allocate_array(function->register_count, sizeof(bool)), is_plain = true;
    for (const struct ptx_instruction *ptx = &function->code[first]; ptx < &function->code[branch];
         ptx++) {
        bool loads = ptx->opcode == PTX_LD;
        is_plain &= loads || !ptx_has(ptx, PTX_ACCESSES_MEMORY | PTX_CONTROL | PTX_SYNCHRONISES);
        pass_marks_on(is_unknown, ptx, loads || adds_variables(ptx));
    }
    bool is_counted = !is_marked(is_unknown, function->code[branch].guard);
    free(is_unknown);
    return is_plain && is_counted;
}

bool sim_repeats_unrolled_loop(const struct ptx_function *function, size_t branch) {
    const struct ptx_instruction *ptx = &function->code[branch];
    return ptx->opcode == PTX_BRA && ptx->flags & PTX_GUARDED && ptx->target < branch &&
           can_unroll(function, ptx->target, branch);
}

bool sim_loop_has_indirect_load(const struct ptx_function *function, size_t branch) {
    bool *is_loaded = allocate_array(function->register_count, sizeof(bool)), has_one = false;
    for (size_t at = function->code[branch].target; at < branch; at++) {
        const struct ptx_instruction *ptx = &function->code[at];
        has_one |= ptx->opcode == PTX_LD && is_marked(is_loaded, ptx->inputs[0]);
        pass_marks_on(is_loaded, ptx, ptx->opcode == PTX_LD);
    }
    free(is_loaded);
    return has_one;
}

unsigned sim_count_loaded_registers(const struct ptx_function *function, size_t branch) {
    unsigned count = 0;
    for (size_t at = function->code[branch].target; at < branch; at++) {
        const struct ptx_instruction *ptx = &function->code[at];
        if (ptx->opcode == PTX_LD) count += ptx->elements * (ptx_type_bytes(ptx->type) > 4 ? 2 : 1);
    }
    return count;
}
