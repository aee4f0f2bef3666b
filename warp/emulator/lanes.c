#include "lanes.h"

#include "fault.h"
#include "fiber.h"
#include "instruction.h"
#include "ordering.h"

typedef void lane_action(gpu_warp *warp, warp_mask lanes);

/* One lane's share of an instruction. */
struct lane_call {
    const char *name;
    lane_action *complete;
    warp_mask mask;
    warp_u32 *words;
    warp_u32 count;
    warp_u32 operand; /* a source lane, a predicate or an op */
    warp_mask ballot;
};

static lane_call *call_of(const gpu_warp *warp, warp_mask lane) {
    return warp->lanes[lane].call;
}

static void meet(lane_call *call) {
    gpu_thread *thread = running.thread;
    if (!(call->mask & lane_bit(thread->lane)))
        FAULT("%s by a lane that is not in its own mask, %#llx", call->name, call->mask);
    thread->call = call;
    fiber_wait(&thread->warp->at_lane_call);
    thread->call = NULL;
}

static void exchange_words(gpu_warp *warp, warp_mask lanes) {
    const warp_u32 count = call_of(warp, lowest_lane(lanes))->count;
    for (warp_u32 word = 0; word < count; word++) {
        warp_u32 before[MAX_LANES];
        FOR_EACH_LANE(lane, lanes)
            before[lane] = call_of(warp, lane)->words[word];
        FOR_EACH_LANE(lane, lanes)
            call_of(warp, lane)->words[word] = before[call_of(warp, lane)->operand];
    }
    running.launch->device->counters.shuffles += count;
}

static void exchange_uniformly(gpu_warp *warp, warp_mask lanes) {
    const warp_u32 source = call_of(warp, lowest_lane(lanes))->operand;
    FOR_EACH_LANE(lane, lanes)
        if (call_of(warp, lane)->operand != source)
            fault_lanes(warp, lane_bit(lane), NULL,
                        "a broadcast from lane %u, while other lanes ask for lane %u",
                        call_of(warp, lane)->operand, source);
    exchange_words(warp, lanes);
}

/* Hardware gives an undefined value, or zero, for a source that is not taking part. */
static void shuffle(lane_action *complete, warp_u32 *words, warp_u32 count, warp_mask mask,
                    warp_u32 source) {
    if (!(mask & lane_bit(source)))
        FAULT("a shuffle reads lane %u, which is not in its mask, %#llx", source, mask);
    meet(&(lane_call){"a shuffle", complete, mask, words, count, source, 0});
}

static void check_width(warp_u32 width) {
    const warp_u32 lanes = running.launch->lanes;
    if (width == 0 || width > lanes || width & (width - 1))
        FAULT("parts of %u lanes, which is not a power of two up to %u", width, lanes);
}

void warp_emulated_check_width(warp_u32 width) {
    ENTER_INSTRUCTION();
    check_width(width);
}

/* As the PTX manual defines shfl.sync, with the clamp that CUDA's intrinsics pass. */
void warp_ptx_shfl(warp_u32 *words, warp_u32 count, warp_mask mask, warp_shuffle_mode mode,
                   warp_u32 operand, warp_u32 width) {
    ENTER_INSTRUCTION();
    check_width(width);
    const int lane = running.thread->lane, distance = (int)(operand & 31);
    const int within = (int)width - 1, first = lane & ~within, last = lane | within;
    int source = first | (distance & within);
    if (mode != WARP_SHUFFLE_INDEX)
        source = mode == WARP_SHUFFLE_XOR  ? lane ^ distance
                 : mode == WARP_SHUFFLE_UP ? lane - distance
                                           : lane + distance;
    const bool in_range = mode == WARP_SHUFFLE_UP ? source >= first : source <= last;
    shuffle(exchange_words, words, count, mask, (warp_u32)(in_range ? source : lane));
}

void warp_gcn_bpermute(warp_u32 *words, warp_u32 count, warp_mask mask, warp_u32 byte_address) {
    ENTER_INSTRUCTION();
    shuffle(exchange_words, words, count, mask, byte_address / 4 % MAX_LANES);
}

void warp_gcn_readlane(warp_u32 *words, warp_u32 count, warp_mask mask, warp_u32 lane) {
    ENTER_INSTRUCTION();
    shuffle(exchange_uniformly, words, count, mask, lane % MAX_LANES);
}

void warp_gcn_dpp(warp_u32 *words, warp_u32 count, warp_mask mask, warp_u32 control) {
    ENTER_INSTRUCTION();
    const warp_u32 lane = running.thread->lane;
    warp_u32 source;
    if (control < 0x100)
        source = (lane & ~3U) | (control >> lane % 4 * 2 & 3);
    else if (control == WARP_DPP_ROW_MIRROR)
        source = (lane & ~15U) | (15 - lane % 16);
    else if (control == WARP_DPP_ROW_HALF_MIRROR)
        source = (lane & ~7U) | (7 - lane % 8);
    else
        FAULT("the emulator has no model of DPP control %#x", control);
    shuffle(exchange_words, words, count, mask, source);
}

static void reduce_words(gpu_warp *warp, warp_mask lanes) {
    const warp_op op = call_of(warp, lowest_lane(lanes))->operand;
    warp_u32 result = op == WARP_OP_MIN ? UINT32_MAX : 0;
    FOR_EACH_LANE(lane, lanes) {
        const warp_u32 word = *call_of(warp, lane)->words;
        if (op == WARP_OP_SUM)
            result += word;
        else if ((word < result) == (op == WARP_OP_MIN))
            result = word;
    }
    FOR_EACH_LANE(lane, lanes)
        *call_of(warp, lane)->words = result;
    running.launch->device->counters.shuffles++;
}

warp_u32 warp_ptx_redux(warp_mask mask, warp_op op, warp_u32 word) {
    ENTER_INSTRUCTION();
    meet(&(lane_call){"a reduction", reduce_words, mask, &word, 1, op, 0});
    return word;
}

static void count_votes(gpu_warp *warp, warp_mask lanes) {
    warp_mask ballot = 0;
    FOR_EACH_LANE(lane, lanes)
        ballot |= (warp_mask)call_of(warp, lane)->operand << lane;
    FOR_EACH_LANE(lane, lanes)
        call_of(warp, lane)->ballot = ballot;
}

warp_mask warp_vote(warp_mask mask, bool predicate) {
    ENTER_INSTRUCTION();
    lane_call call = {"a vote", count_votes, mask, NULL, 0, predicate, 0};
    meet(&call);
    return call.ballot;
}

void warp_sync_lanes(warp_mask mask) {
    ENTER_INSTRUCTION();
    meet(&(lane_call){"a warp_sync", order_lanes, mask, NULL, 0, 0, 0});
}

/* The lanes that wait at the same instruction as `leader`, with the same mask. */
static warp_mask lanes_with(const gpu_warp *warp, uint32_t leader) {
    const gpu_thread *first = &warp->lanes[leader];
    warp_mask same = 0;
    FOR_EACH_LANE(lane, warp->at_lane_call & first->call->mask)
        if (warp->lanes[lane].at == first->at && call_of(warp, lane)->mask == first->call->mask)
            same |= lane_bit(lane);
    return same;
}

static void report_missing_lanes(const gpu_warp *warp) {
    const uint32_t leader = lowest_lane(warp->at_lane_call);
    const lane_call *call = call_of(warp, leader);
    const warp_mask waiting = lanes_with(warp, leader), missing = call->mask & ~waiting;
    if (missing & ~warp->present)
        fault_lanes(warp, waiting, NULL,
                    "%s needs %s, which a partial warp lacks; use the group warp_present()",
                    call->name, list_lanes(missing & ~warp->present).text);
    if (missing & warp->exited)
        fault_lanes(warp, waiting, NULL, "%s needs %s, which exited", call->name,
                    list_lanes(missing & warp->exited).text);
    const instruction *elsewhere = warp->lanes[lowest_lane(missing)].at;
    fault_lanes(warp, waiting, elsewhere, "%s needs %s, which %s", call->name,
                list_lanes(missing).text,
                elsewhere == warp->lanes[leader].at ? "gave another mask" : "diverged, to wait");
}

void lanes_resolve(gpu_warp *warp) {
    for (warp_mask left = warp->at_lane_call; left;) {
        const uint32_t leader = lowest_lane(left);
        const lane_call *call = call_of(warp, leader);
        const warp_mask arrived = lanes_with(warp, leader);
        left &= ~arrived;
        if (arrived == call->mask) {
            call->complete(warp, arrived);
            warp->at_lane_call &= ~arrived;
            warp->ready |= arrived;
        }
    }
    if (warp->at_lane_call && !warp->ready && !warp->polling)
        report_missing_lanes(warp);
}
