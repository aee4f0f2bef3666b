/* A warp finds its share: one half searches the offsets for its beginning, the other for its end.
 *
 * Each round is one trip to memory, with two probes for each lane. One set is spread over the rows
 * still in question, which bounds the rounds. The other lies side by side around an interpolated
 * guess, which ends the search at once on rows of equal length. */

enum { SEARCHERS = WARP_LANES / 2 };

typedef struct probe {
    extent row, offset;
} probe;

/* The step that is sought lies in a row from low.row to high.row - 1. */
typedef struct bracket {
    probe low, high;
} bracket;

typedef struct probes {
    probe spread, near;
} probes;

FUNCTION probe load_probe(const reduce_params *params, extent row) {
    const probe loaded = {row,
                          inside_input(params, warp_load_readonly(offset_address(params, row)))};
    return loaded;
}

FUNCTION probes load_probes(const reduce_params *params, extent lowest, extent highest,
                            extent guess) {
    const extent searcher = (extent)(warp_lane_index() % SEARCHERS);
    const extent pitch = (highest - lowest) / (SEARCHERS + 1) + 1;
    const probes loaded = {
        load_probe(params, clamped(lowest + pitch * (searcher + 1), lowest, highest)),
        load_probe(params, clamped(guess + searcher - (SEARCHERS / 2 - 1), lowest, highest))};
    return loaded;
}

FUNCTION bracket narrow(bracket known, probe own, long long step) {
    const warp_group half = warp_parts(SEARCHERS);
    const unsigned passed =
        warp_count_lanes(warp_ballot_in(half, step_of(own.row, own.offset) <= step));
    const probe low = warp_shuffle_in(half, own, passed - 1);
    const probe high = warp_shuffle_in(half, own, passed);
    if (passed > 0 && low.row > known.low.row)
        known.low = low;
    if (passed < SEARCHERS && high.row < known.high.row)
        known.high = high;
    return known;
}

FUNCTION extent interpolate(bracket known, long long step) {
    const long long low = step_of(known.low.row, known.low.offset);
    const long long high = step_of(known.high.row, known.high.offset);
    const float fraction =
        low < step && step < high ? (float)(step - low) / (float)(high - low) : 0;
    return known.low.row + (extent)(fraction * (float)(known.high.row - known.low.row));
}

/* The whole warp calls, and every lane gets the share. */
FUNCTION share find_share(const reduce_params *params, unsigned number) {
    const extent rows = (extent)params->output_count;
    number += warp_lane_index() / SEARCHERS;

    /* The first round's probes need neither end's offset, so all four are in flight together. */
    probes seen = load_probes(params, 0, rows, (extent)portion(params, rows, number));
    bracket known = {load_probe(params, 0), load_probe(params, rows)};
    const long long step = first_step(params, number, known.low.offset, known.high.offset);
    known.high.row++; /* the path's very end lies in a row past the last */
    for (;;) {
        known = narrow(narrow(known, seen.spread, step), seen.near, step);
        if (!warp_ballot(known.high.row - known.low.row > 1))
            break;
        seen = load_probes(params, known.low.row, clamped(known.high.row - 1, known.low.row, rows),
                           interpolate(known, step));
    }
    const cut found = cut_at(step, known.low.row, known.low.offset, known.high.offset);
    return share_between(params, warp_broadcast(found, 0), warp_broadcast(found, SEARCHERS));
}
