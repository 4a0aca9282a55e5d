// Shuffles, votes, matches and __syncwarp(). Each lane names its partners in a mask, and waits
// until all of them that have not exited come to the same kind of instruction with the same mask.
// Since Volta they need not come together, nor to the same line.
#include "sim/checks/barrier.h"
#include "sim/checks/uninitialized.h"
#include "sim/machine/execute.h"
#include "sim/machine/warp.h"

static uint64_t input_of(struct sim_warp *warp, unsigned lane, unsigned input) {
    struct ptx_operand operand = sim_waiting_at(warp, lane)->ptx.inputs[input];
    return sim_parked_operand(warp, lane, operand)->lane[lane] ^ operand.negated;
}

static void deliver(struct sim_warp *warp, unsigned lane, unsigned output, uint64_t value,
                    struct sim_mark mark) {
    const struct ptx_instruction *ptx = &sim_waiting_at(warp, lane)->ptx;
    if (output >= ptx->output_count) return;
    struct sim_register *result = sim_parked_operand(warp, lane, ptx->outputs[output]);
    result->lane[lane] = value;
    sim_set_mark(result, lane, mark);
}

// The lane to read from, or -1 if it lies outside this lane's segment of the warp.
static int shuffle_source(enum ptx_mode mode, int lane, uint32_t b, uint32_t c) {
    int distance = (int)(b & 31), segment = (int)(c >> 8 & 31);
    int lowest = lane & segment, limit = lowest | (int)(c & 31 & ~segment);
    if (mode == PTX_SHFL_UP) return lane - distance >= limit ? lane - distance : -1;
    int source = mode == PTX_SHFL_DOWN   ? lane + distance
                 : mode == PTX_SHFL_BFLY ? lane ^ distance
                                         : lowest | (distance & ~segment);
    return source <= limit ? source : -1;
}

static void shuffle(struct sim_warp *warp, uint32_t party, enum ptx_mode mode) {
    struct sim_register offered;
    FOR_EACH_LANE (lane, party) {
        struct ptx_operand operand = sim_waiting_at(warp, lane)->ptx.inputs[0];
        const struct sim_register *source = sim_parked_operand(warp, lane, operand);
        offered.lane[lane] = source->lane[lane];
        offered.marks[lane] = sim_get_mark(source, lane);
    }
    FOR_EACH_LANE (lane, party) {
        int source =
            shuffle_source(mode, (int)lane, input_of(warp, lane, 1), input_of(warp, lane, 2));
        unsigned from = source < 0 ? lane : (unsigned)source;
        if (party >> from & 1) {
            deliver(warp, lane, 0, offered.lane[from], offered.marks[from]);
        } else {
            deliver(warp, lane, 0, 0, sim_mark_of_absent_lane(warp, lane, from));
        }
        deliver(warp, lane, 1, source >= 0, (struct sim_mark){0});
    }
}

static void vote(struct sim_warp *warp, uint32_t party, enum ptx_mode mode) {
    uint32_t ayes = 0;
    FOR_EACH_LANE (lane, party)
        ayes |= (uint32_t)(input_of(warp, lane, 0) & 1) << lane;
    uint32_t result = mode == PTX_ALL   ? ayes == party
                      : mode == PTX_ANY ? ayes != 0
                      : mode == PTX_UNI ? ayes == party || ayes == 0
                                        : ayes;
    FOR_EACH_LANE (lane, party)
        deliver(warp, lane, 0, result, (struct sim_mark){0});
}

static void match(struct sim_warp *warp, uint32_t party, const struct ptx_instruction *ptx) {
    uint64_t values[SIM_LANES], significant = ptx->type == PTX_U64 ? UINT64_MAX : UINT32_MAX;
    FOR_EACH_LANE (lane, party)
        values[lane] = input_of(warp, lane, 0);
    for (uint32_t left = party; left;) {
        uint32_t alike = sim_like_first(values, significant, left);
        uint32_t result = ptx->mode == PTX_ANY || alike == party ? alike : 0;
        FOR_EACH_LANE (lane, alike) {
            deliver(warp, lane, 0, result, (struct sim_mark){0});
            deliver(warp, lane, 1, alike == party, (struct sim_mark){0});
        }
        left &= ~alike;
    }
}

static void hold_meeting(struct sim_warp *warp, uint32_t party) {
    const struct ptx_instruction *ptx = &sim_waiting_at(warp, sim_first_lane(party))->ptx;
    if (ptx->opcode == PTX_SHFL) shuffle(warp, party, ptx->mode);
    if (ptx->opcode == PTX_VOTE) vote(warp, party, ptx->mode);
    if (ptx->opcode == PTX_MATCH) match(warp, party, ptx);
    sim_order_meeting(warp, party, ptx->opcode == PTX_BAR_WARP);
    warp->at_meeting &= ~party;
}

// The lanes that wait for the same meeting as this one does.
static uint32_t party_of(const struct sim_warp *warp, unsigned member) {
    const struct ptx_instruction *wanted = &sim_waiting_at(warp, member)->ptx;
    uint32_t party = 0;
    FOR_EACH_LANE (lane, warp->at_meeting & warp->partners[member]) {
        const struct ptx_instruction *ptx = &sim_waiting_at(warp, lane)->ptx;
        bool is_same = ptx->opcode == wanted->opcode && ptx->mode == wanted->mode &&
                       warp->partners[lane] == warp->partners[member];
        party |= (uint32_t)is_same << lane;
    }
    return party;
}

void sim_recheck_meetings(struct sim_warp *warp) {
    for (uint32_t left = warp->at_meeting; left;) {
        unsigned lane = sim_first_lane(left);
        uint32_t party = party_of(warp, lane);
        if (party == (warp->partners[lane] & warp->live)) hold_meeting(warp, party);
        left &= ~party;
    }
}

bool sim_break_up_meeting(struct sim_warp *warp) {
    if (!warp->at_meeting) return false;
    unsigned lane = sim_first_lane(warp->at_meeting);
    uint32_t party = party_of(warp, lane);
    sim_report_absent_partner(warp, lane,
                              sim_first_lane(warp->partners[lane] & warp->live & ~party));
    hold_meeting(warp, party);
    return true;
}

// Nearly always the whole warp arrives together, and nobody has to wait.
static bool is_whole_warp(const uint64_t *masks, uint32_t lanes) {
    for (unsigned lane = 0; lane < SIM_LANES; lane++)
        lanes &= masks[lane];
    return lanes == SIM_ALL_LANES;
}

static void shuffle_whole_warp(struct sim_warp *warp, const struct ptx_instruction *ptx) {
    struct sim_register offered = *sim_operand(warp, ptx->inputs[0]);
    const uint64_t *b = sim_operand(warp, ptx->inputs[1])->lane;
    const uint64_t *c = sim_operand(warp, ptx->inputs[2])->lane;
    struct sim_register *result = sim_operand(warp, ptx->outputs[0]), unwanted;
    struct sim_register *is_inside =
        ptx->output_count > 1 ? sim_operand(warp, ptx->outputs[1]) : &unwanted;
    for (int lane = 0; lane < SIM_LANES; lane++) {
        int source = shuffle_source(ptx->mode, lane, b[lane], c[lane]);
        result->lane[lane] = offered.lane[source < 0 ? lane : source];
        is_inside->lane[lane] = source >= 0;
    }
    result->marked = is_inside->marked = 0;
}

void sim_execute_meeting(struct sim_warp *warp, const struct sim_instruction *instruction,
                         uint32_t lanes) {
    const struct ptx_instruction *ptx = &instruction->ptx;
    // A shuffle only copies its first input. Everything else decides something.
    for (unsigned i = ptx->opcode == PTX_SHFL; i < ptx->input_count; i++) {
        sim_check_use(warp, instruction, ptx->inputs[i], lanes);
    }
    const uint64_t *masks = sim_operand(warp, ptx->inputs[ptx->input_count - 1])->lane;
    bool is_plain_shuffle = ptx->opcode == PTX_SHFL && !sim_operand(warp, ptx->inputs[0])->marked;
    if ((is_plain_shuffle || ptx->opcode == PTX_BAR_WARP) && is_whole_warp(masks, lanes)) {
        if (is_plain_shuffle) shuffle_whole_warp(warp, ptx);
        sim_order_meeting(warp, lanes, ptx->opcode == PTX_BAR_WARP);
        return;
    }
    uint32_t left_out = 0;
    FOR_EACH_LANE (lane, lanes) {
        warp->partners[lane] = masks[lane];
        left_out |= ~warp->partners[lane] & 1U << lane;
    }
    if (left_out) {
        sim_report_mask_without_self(warp, instruction, sim_first_lane(left_out));
        FOR_EACH_LANE (lane, lanes)
            warp->partners[lane] = lanes;
    }
    warp->at_meeting |= lanes;
    sim_warp_pause(warp);
    sim_recheck_meetings(warp);
}
