// When a result of the simulator counts as the same as the card's.
#include <math.h>
#include <string.h>

#include "sim/conformance/forms.h"
#include "sim/machine/numbers.h"

static bool are_close(const struct accuracy *accuracy, enum ptx_type type, uint64_t our_bits,
                      uint64_t card_bits) {
    double ours = sim_decode_real(our_bits, type, 0), cards = sim_decode_real(card_bits, type, 0);
    if (isnan(ours) || isnan(cards)) return isnan(ours) && isnan(cards);
    if (!accuracy || isinf(ours) || isinf(cards)) return our_bits == card_bits;
    return fabs(ours - cards) <= accuracy->relative * fabs(ours) + accuracy->absolute;
}

// Such a NaN must match to the bit, on any processor.
static bool is_new_double_nan(const struct form *form, const uint64_t *operands, uint64_t result) {
    for (size_t i = 0; i < form->operand_count; i++)
        if (isnan(sim_as_double(operands[i]))) return false;
    return result == SIM_NEW_DOUBLE_NAN;
}

bool results_agree(const struct form *form, const uint64_t *operands, uint64_t ours,
                   uint64_t cards) {
    const struct accuracy *accuracy = form->accuracy;
    const char *kind = form->result->name;
    if (ours == cards) return true;
    if (accuracy && accuracy->is_unspecified && accuracy->is_unspecified(operands)) return true;
    if (is_new_double_nan(form, operands, cards)) return false;
    if (strcmp(kind, "f64") == 0) return are_close(accuracy, PTX_F64, ours, cards);
    if (strcmp(kind, "f32") == 0) return are_close(accuracy, PTX_F32, ours, cards);
    if (strcmp(kind, "f16") == 0) return are_close(accuracy, PTX_F16, ours, cards);
    if (strcmp(kind, "f16x2") != 0) return false;
    return are_close(accuracy, PTX_F16, ours & 0xFFFF, cards & 0xFFFF) &&
           are_close(accuracy, PTX_F16, ours >> 16, cards >> 16);
}
