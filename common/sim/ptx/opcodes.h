// PTX's vocabulary: the words for instructions, types, modifiers and special registers.
#ifndef SIM_PTX_OPCODES_H
#define SIM_PTX_OPCODES_H

#include "sim/ptx/instruction.h"
#include "sim/ptx/lexer.h"

// The types that an instruction can have.
enum ptx_typing { PTX_UNTYPED, PTX_INTEGERS = 1, PTX_FLOATS = 2, PTX_NUMBERS = 3 };

struct ptx_mnemonic {
    const char *name;
    enum ptx_opcode opcode;
    // One letter an operand: d is a destination, s a source, m an address in memory and l a label.
    // Those after a question mark may be left out.
    const char *operands;
    enum ptx_typing typing;
    uint32_t flags;
};

// These return NULL, PTX_NO_TYPE, false and PTX_SPECIAL_COUNT for a word that they do not know.
const struct ptx_mnemonic *ptx_find_mnemonic(struct ptx_token name);
enum ptx_type ptx_find_type(struct ptx_token word);
bool ptx_apply_modifier(struct ptx_instruction *instruction, struct ptx_token word);
enum ptx_special ptx_find_special(const char *name);

// The feature that an unknown instruction belongs to, in plain words, or NULL.
const char *ptx_feature_of(struct ptx_token name);

#endif
