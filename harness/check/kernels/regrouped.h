/* regrouped: the op OP(...), which precedes this file, computed by a detour that changes no answer
 * if that op keeps the contract. With WITH_IDENTITY the detour only merges identities in; without,
 * it absorbs the halves of each tile apart, and merges states in both orders.
 * Needs: tiles whose elements are evenly spaced. */
#define regrouped_FIELDS(FIELD, op) OP(FIELDS)(FIELD, op)
#define regrouped_state OP(state)
#define regrouped_identity OP(identity)
#define regrouped_merge OP(merge)
#define regrouped_finish OP(finish)

FUNCTION OP(state) regrouped_part(tile elements, int begin, int end) {
    elements.first += elements.jump * SPLAT(index_lanes, begin / elements.run) +
                      SPLAT(index_lanes, begin % elements.run);
    elements.at += begin;
    elements.count = end - begin;
    return OP(absorb)(OP(identity)(), elements);
}

FUNCTION OP(state) regrouped_absorb(OP(state) earlier, tile elements) {
    if (WITH_IDENTITY)
        return OP(merge)(OP(identity)(), OP(merge)(OP(absorb)(earlier, elements), OP(identity)()));
    const int half = elements.count / 2;
    OP(state) later = regrouped_part(elements, half, elements.count);
    if (half > 0)
        later = OP(merge)(regrouped_part(elements, 0, half), later);
    return OP(merge)(later, earlier);
}
