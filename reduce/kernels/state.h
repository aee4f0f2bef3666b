/* The plan's ops as one: strategies see only this state. The prelude lists them in OPS(X), as
 * X(name, output number, bytes of a result). */

#define MEMBER(op, output, bytes) op##_state of_##op;
typedef struct members {
    OPS(MEMBER)
} members;

/* Aligned as far as its size allows, so that a GPU moves it in few, wide accesses. */
typedef struct __attribute__((aligned((sizeof(members) | 16) & -(sizeof(members) | 16)))) state {
    OPS(MEMBER)
} state;
#undef MEMBER

/* Expands FIELD(member, lane type, name), which the caller defines, for every field of a state. */
#define FIELDS_OF_OP(op, output, bytes) op##_FIELDS(FIELD, of_##op)
#define EACH_FIELD OPS(FIELDS_OF_OP)

FUNCTION state identity(void) {
    state none;
#define START(op, output, bytes) none.of_##op = op##_identity();
    OPS(START)
#undef START
    return none;
}

FUNCTION state merge(state a, state b) {
#define MERGE(op, output, bytes) a.of_##op = op##_merge(a.of_##op, b.of_##op);
    OPS(MERGE)
#undef MERGE
    return a;
}

/* Takes a tile of any count whose runs divide MAX_TILE, in slices that ops accept. */
FUNCTION state absorb(state folded, tile elements) {
    tile slice = elements;
    UNROLLED
    for (int done = 0; done < elements.count; done += MAX_TILE) {
        slice.at = elements.at + done;
        slice.count = elements.count - done < MAX_TILE ? elements.count - done : MAX_TILE;
        slice.first = elements.first + elements.jump * SPLAT(index_lanes, done / elements.run);
#define ABSORB(op, output, bytes) folded.of_##op = op##_absorb(folded.of_##op, slice);
        OPS(ABSORB)
#undef ABSORB
    }
    return folded;
}

/* `count` elements whose positions are `jump` apart. */
FUNCTION tile spaced_tile(const element_bits *at, int count, index_lanes first, long long jump) {
    tile elements = {at, count, 1, first, SPLAT(index_lanes, jump)};
    return elements;
}

FUNCTION counts counts_of(const reduce_params *params) {
    counts reduced = {params->reduced_count, params->degrees_of_freedom};
    return reduced;
}
