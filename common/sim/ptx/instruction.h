// One decoded PTX instruction. Every operand is a row of 32 lanes in one of three banks, so that
// the machine never has to ask whether it has a register, a number or a thread index.
#ifndef SIM_PTX_INSTRUCTION_H
#define SIM_PTX_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

// clang-format off
enum ptx_opcode {
    PTX_UNSUPPORTED, PTX_NOP,
    // Arithmetic: each lane's result depends on that lane's inputs alone.
    PTX_MOV, PTX_CVT, PTX_CVTA, PTX_ISSPACEP, PTX_SELP, PTX_SLCT, PTX_SET, PTX_SETP, PTX_TESTP,
    PTX_ADD, PTX_SUB, PTX_MUL, PTX_MAD, PTX_DIV, PTX_REM, PTX_ABS, PTX_NEG, PTX_MIN, PTX_MAX,
    PTX_MUL24, PTX_MAD24, PTX_SAD, PTX_DP4A, PTX_DP2A,
    PTX_AND, PTX_OR, PTX_XOR, PTX_NOT, PTX_CNOT, PTX_LOP3, PTX_SHL, PTX_SHR, PTX_SHF,
    PTX_POPC, PTX_CLZ, PTX_BFIND, PTX_BREV, PTX_BFE, PTX_BFI, PTX_PRMT, PTX_FNS, PTX_BMSK,
    PTX_SZEXT, PTX_RCP, PTX_SQRT, PTX_RSQRT, PTX_SIN, PTX_COS, PTX_LG2, PTX_EX2, PTX_TANH,
    PTX_COPYSIGN,
    // The forms of `mov` that have a vector on one side, or read a clock.
    PTX_PACK, PTX_UNPACK, PTX_CLOCK,
    // Memory. PTX_LD_ARGUMENT is `ld.param` in a kernel, and `red` is PTX_ATOM with no result.
    PTX_LD, PTX_LD_ARGUMENT, PTX_ST, PTX_ATOM, PTX_FENCE,
    // Threads working together.
    PTX_BAR, PTX_BAR_WARP, PTX_SHFL, PTX_VOTE, PTX_MATCH, PTX_ACTIVEMASK,
    // Control.
    PTX_BRA, PTX_BRX, PTX_CALL, PTX_RET, PTX_EXIT, PTX_TRAP,
    PTX_OPCODE_COUNT
};

enum ptx_type {
    PTX_NO_TYPE, PTX_PRED,
    PTX_U8, PTX_U16, PTX_U32, PTX_U64, // the untyped .b8 to .b64 behave as these do
    PTX_S8, PTX_S16, PTX_S32, PTX_S64,
    PTX_F16, PTX_F16X2, PTX_F32, PTX_F64,
};

enum ptx_space { PTX_GENERIC, PTX_GLOBAL, PTX_SHARED, PTX_LOCAL, PTX_CONST, PTX_PARAM };

enum ptx_rounding { PTX_NEAREST, PTX_TOWARD_ZERO, PTX_DOWN, PTX_UP };

// The words that choose among an opcode's variants.
enum ptx_mode {
    PTX_NO_MODE,
    PTX_EQ, PTX_NE, PTX_LT, PTX_LE, PTX_GT, PTX_GE, PTX_LO, PTX_LS, PTX_HI, PTX_HS,
    PTX_EQU, PTX_NEU, PTX_LTU, PTX_LEU, PTX_GTU, PTX_GEU, PTX_NUM, PTX_NAN, PTX_WIDE,
    PTX_BY_AND, PTX_BY_OR, PTX_BY_XOR, PTX_BY_ADD, PTX_BY_MIN, PTX_BY_MAX, PTX_BY_INC, PTX_BY_DEC,
    PTX_BY_CAS, PTX_BY_EXCH, PTX_BY_POPC,
    PTX_SHFL_UP, PTX_SHFL_DOWN, PTX_SHFL_BFLY, PTX_SHFL_IDX, PTX_ALL, PTX_ANY, PTX_UNI, PTX_BALLOT,
    PTX_LEFT, PTX_RIGHT, PTX_SHIFTAMT, PTX_ARRIVE,
    PTX_FINITE, PTX_INFINITE, PTX_NUMBER, PTX_NOTANUMBER, PTX_NORMAL, PTX_SUBNORMAL,
    PTX_MODE_COUNT
};

// The rows of PTX_SPECIALS.
enum ptx_special {
    PTX_TID_X, PTX_TID_Y, PTX_TID_Z, PTX_NTID_X, PTX_NTID_Y, PTX_NTID_Z,
    PTX_CTAID_X, PTX_CTAID_Y, PTX_CTAID_Z, PTX_NCTAID_X, PTX_NCTAID_Y, PTX_NCTAID_Z,
    PTX_LANEID, PTX_WARPID, PTX_NWARPID, PTX_SMID, PTX_NSMID, PTX_GRIDID,
    PTX_LANEMASK_EQ, PTX_LANEMASK_LT, PTX_LANEMASK_LE, PTX_LANEMASK_GT, PTX_LANEMASK_GE,
    PTX_DYNAMIC_SMEM_SIZE, PTX_TOTAL_SMEM_SIZE, PTX_ENVREG1, PTX_ENVREG2, PTX_ARGUMENTS_ADDRESS,
    PTX_SPECIAL_COUNT
};
// clang-format on

enum ptx_flag {
    PTX_GUARDED = 1 << 0,
    PTX_FTZ = 1 << 1, // subnormal numbers count as zero
    PTX_SAT = 1 << 2,
    PTX_TO_INTEGER = 1 << 3, // .rni and its kin
    PTX_APPROX = 1 << 4,
    PTX_CLAMP = 1 << 5,
    PTX_CARRY_IN = 1 << 6,
    PTX_CARRY_OUT = 1 << 7,
    PTX_FROM_GENERIC = 1 << 8, // cvta.to
    PTX_VOLATILE = 1 << 9,
    PTX_ATOMIC = 1 << 10, // .relaxed, .acquire or .release
    PTX_RELEASE = 1 << 11,
    PTX_BLOCK_SCOPE = 1 << 12,
    PTX_ALIGNED = 1 << 13, // every thread must use this very barrier instruction
    PTX_SYNC = 1 << 14,
    PTX_WARP = 1 << 15,
    PTX_ADDED = 1 << 16,     // a jump that layout.c made, and the program does not have
    PTX_READ_ONLY = 1 << 20, // ld.global.nc: no store of this kernel can change it
    // What becomes of the result of an atomic, a load or a call; see flow.c.
    PTX_RESULT_USED = 1 << 17,
    PTX_RESULT_TESTED = 1 << 18,
    PTX_RESULT_RETURNED = 1 << 19,
};

enum ptx_bank { PTX_CONSTANTS, PTX_REGISTERS, PTX_SPECIALS, PTX_BANK_COUNT };

// Registers that every function has.
enum { PTX_SINK, PTX_FRAME_ADDRESS, PTX_CARRY, PTX_FIRST_REGISTER };

// All zeros is constant 0, which is the number 0.
struct ptx_operand {
    uint32_t row : 29;
    uint32_t bank : 2;
    uint32_t negated : 1;
};

enum { PTX_MAX_OUTPUTS = 4, PTX_MAX_INPUTS = 5 };

struct ptx_instruction {
    uint8_t opcode;
    uint8_t type, source_type; // the same, unless the instruction names two
    uint8_t mode, second_mode; // as in setp.lt.and
    uint8_t space, rounding;
    uint8_t elements; // of a vector in memory
    uint8_t output_count, input_count;
    uint32_t flags;
    struct ptx_operand guard;
    struct ptx_operand outputs[PTX_MAX_OUTPUTS];
    struct ptx_operand inputs[PTX_MAX_INPUTS]; // an address comes first
    uint32_t target; // an instruction, or an index into calls, jump tables or missing features
    uint32_t place;  // an index into the module's places
    uint64_t offset; // added to the address
};

static inline unsigned ptx_type_bytes(enum ptx_type type) {
    static const uint8_t bytes[] = {0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 4, 8};
    return bytes[type];
}

static inline bool ptx_is_signed(enum ptx_type type) {
    return type >= PTX_S8 && type <= PTX_S64;
}

static inline bool ptx_is_float(enum ptx_type type) {
    return type >= PTX_F16;
}

#endif
