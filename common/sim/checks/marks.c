// How marks pass through arithmetic. Most instructions spoil their whole result. Those that only
// move bytes about, as code that copies or packs a struct does, move the marks with them.
#include "sim/checks/uninitialized.h"
#include "sim/machine/arithmetic.h"
#include "sim/machine/numbers.h"

// One lane's inputs, with a 1 in `unknown` for each bit that has no meaning.
struct inputs {
    uint64_t values[PTX_MAX_INPUTS], unknown[PTX_MAX_INPUTS];
    uint8_t origin;
};

struct effect {
    uint64_t unknown;
    bool is_copy;
};

static const struct effect spoiled = {UINT64_MAX, false};

static uint64_t bits_of_bytes(uint8_t bytes) {
    uint64_t bits = 0;
    for (unsigned byte = 0; byte < 8; byte++)
        bits |= (bytes >> byte & 1) * 0xFFULL << 8 * byte;
    return bits;
}

// The bytes that have any of these bits.
static uint8_t bytes_of_bits(uint64_t bits) {
    uint8_t bytes = 0;
    for (unsigned byte = 0; byte < 8; byte++)
        bytes |= ((bits >> 8 * byte & 0xFF) != 0) << byte;
    return bytes;
}

// Runs the instruction on the unknown bits of its first inputs. The rest say where those go.
static struct effect rearrange(const struct ptx_instruction *ptx, struct inputs in,
                               unsigned data_inputs) {
    for (unsigned i = 0; i < ptx->input_count; i++) {
        if (i >= data_inputs && in.unknown[i]) return spoiled;
        if (i < data_inputs) in.values[i] = in.unknown[i];
    }
    uint64_t unknown = sim_compute(ptx, in.values);
    return (struct effect){unknown, bits_of_bytes(bytes_of_bits(unknown)) == unknown};
}

// A known 0 hides whatever it is and-ed with.
static struct effect mask(const struct inputs *in, unsigned bits) {
    uint64_t a = in->unknown[0], b = in->unknown[1];
    uint64_t unknown = sim_low_bits((a & b) | (a & in->values[1]) | (b & in->values[0]), bits);
    // A mask that clears few bits makes room for a bit field. Marks are too coarse to follow that,
    // so the bytes that it touches count as written.
    uint64_t kept = sim_low_bits(a ? in->values[1] : in->values[0], bits);
    if (!(a && b) && 2U * __builtin_popcountll(kept) > bits) {
        unknown &= ~bits_of_bytes(bytes_of_bits(~kept));
    }
    return (struct effect){unknown, !(a & b) && bits_of_bytes(bytes_of_bits(unknown)) == unknown};
}

// Or-ing into bytes that are known to be 0 only puts two parts side by side.
static struct effect merge(const struct inputs *in) {
    uint64_t a = in->unknown[0], b = in->unknown[1];
    bool overlaps = (a & (in->values[1] | b)) || (b & in->values[0]);
    return (struct effect){a | b, !overlaps};
}

static struct effect on_predicates(const struct ptx_instruction *ptx, const struct inputs *in) {
    for (unsigned i = 0; i < 2; i++) {
        bool decides = !in->unknown[i] && in->values[i] == (ptx->opcode == PTX_OR);
        if (decides) return (struct effect){0, true};
    }
    return spoiled;
}

static struct effect effect_of(const struct ptx_instruction *ptx, const struct inputs *in) {
    bool is_predicate = ptx->type == PTX_PRED;
    switch (ptx->opcode) {
    case PTX_MOV: return (struct effect){in->unknown[0], true};
    case PTX_PACK: return rearrange(ptx, *in, ptx->input_count);
    case PTX_SHL:
    case PTX_SHR:
    case PTX_BFE: return rearrange(ptx, *in, 1);
    case PTX_SELP:
    case PTX_SHF:
    case PTX_BFI:
    case PTX_PRMT: return rearrange(ptx, *in, 2);
    case PTX_CVT:
        if (ptx_is_float(ptx->type) || ptx_is_float(ptx->source_type)) return spoiled;
        return rearrange(ptx, *in, 1);
    case PTX_AND:
        return is_predicate ? on_predicates(ptx, in) : mask(in, 8 * ptx_type_bytes(ptx->type));
    case PTX_OR: return is_predicate ? on_predicates(ptx, in) : merge(in);
    default: return spoiled;
    }
}

static struct sim_mark mark_of_result(struct sim_warp *warp,
                                      const struct sim_instruction *instruction, unsigned lane) {
    const struct ptx_instruction *ptx = &instruction->ptx;
    struct inputs in = {0};
    for (unsigned i = 0; i < ptx->input_count; i++) {
        in.values[i] = sim_operand(warp, ptx->inputs[i])->lane[lane];
        struct sim_mark mark = sim_read_mark(warp, instruction, ptx->inputs[i], lane);
        if (!mark.bytes) continue;
        in.unknown[i] = bits_of_bytes(mark.bytes);
        if (in.origin < SIM_FIRST_ORIGIN) in.origin = mark.origin;
    }
    struct effect effect = effect_of(ptx, &in);
    unsigned bits = ptx->mode == PTX_WIDE ? 64 : 8 * ptx_type_bytes(ptx->type);
    uint8_t bytes = bytes_of_bits(sim_low_bits(effect.unknown, bits ? bits : 8));
    if (!bytes || effect.is_copy) return (struct sim_mark){bytes, in.origin};
    return (struct sim_mark){bytes, sim_origin_of_result(warp, instruction, in.origin)};
}

void sim_pass_marks(struct sim_warp *warp, const struct sim_instruction *instruction,
                    uint32_t lanes) {
    const struct ptx_instruction *ptx = &instruction->ptx;
    uint32_t marked = 0;
    for (unsigned i = 0; i < ptx->input_count; i++) {
        marked |= sim_operand(warp, ptx->inputs[i])->marked & lanes;
    }
    FOR_EACH_LANE (lane, marked) {
        struct sim_mark mark = mark_of_result(warp, instruction, lane);
        for (unsigned i = 0; i < ptx->output_count; i++) {
            sim_set_mark(sim_operand(warp, ptx->outputs[i]), lane, mark);
        }
    }
    for (unsigned i = 0; i < ptx->output_count; i++) {
        sim_operand(warp, ptx->outputs[i])->marked &= ~lanes | marked;
    }
}
