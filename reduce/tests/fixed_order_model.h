/* The order of docs/reproducible.md, walked plainly, and an op that fingerprints any order. */
#ifndef REDUCE_TESTS_FIXED_ORDER_MODEL_H
#define REDUCE_TESTS_FIXED_ORDER_MODEL_H

#include "fixture.h"

/* Its result changes with the shape of each tile, with the side of each merge, and with any merge
 * with the identity. It takes positions in too, so it is fused with an op that needs them. */
static const reduce_custom_op fingerprint = {
    .name = "fingerprint",
    .like = REDUCE_SUM,
    .source =
        "#define fingerprint_FIELDS(FIELD, op) FIELD(op, u32_lanes, hash)\n"
        "STATE(fingerprint);\n"
        "FUNCTION fingerprint_state fingerprint_identity(void) {\n"
        "    fingerprint_state none = {SPLAT(u32_lanes, 1)};\n"
        "    return none;\n"
        "}\n"
        "FUNCTION fingerprint_state fingerprint_mix(fingerprint_state a, u32_lanes word) {\n"
        "    a.hash = (a.hash ^ a.hash >> 15) * 2654435761u + word;\n"
        "    return a;\n"
        "}\n"
        "FUNCTION fingerprint_state fingerprint_merge(fingerprint_state a, fingerprint_state b) {\n"
        "    return fingerprint_mix(a, b.hash * 3u);\n"
        "}\n"
        "FUNCTION fingerprint_state fingerprint_absorb(fingerprint_state a, tile elements) {\n"
        "    a = fingerprint_mix(a, CONVERT(u32_lanes, elements.first));\n"
        "    UNROLLED\n"
        "    for (int j = 0; j < elements.count; j++)\n"
        "        a.hash = a.hash * 33u + CONVERT(u32_lanes, elements.at[j]);\n"
        "    return a;\n"
        "}\n"
        "FUNCTION u32_lanes fingerprint_finish(fingerprint_state a, counts reduced) {\n"
        "    return a.hash;\n"
        "}\n"};

static inline uint32_t mix(uint32_t hash, uint32_t word) {
    return (hash ^ hash >> 15) * 2654435761U + word;
}

static inline uint32_t hash_tile(uint32_t hash, const uint32_t *row, int64_t first, int64_t jump,
                                 int64_t count) {
    hash = mix(hash, (uint32_t)first);
    for (int64_t j = 0; j < count; j++)
        hash = hash * 33U + row[first + j * jump];
    return hash;
}

/* The fingerprint of a row, given the low 32 bits of each element. */
static inline uint32_t model_fingerprint(const uint32_t *row, int64_t length,
                                         int64_t element_bytes) {
    uint32_t *nodes = malloc((size_t)(length / 16 + 1) * sizeof *nodes);
    assert_non_null(nodes);
    int64_t count = 0, at = 0;
    for (int64_t width = 128 / element_bytes; width > 0; width /= 2)
        for (; at + 16 * width <= length; at += 16 * width)
            for (int64_t column = 0; column < width; column++)
                nodes[count++] = hash_tile(1, row, at + column, width, 16);
    if (at < length || length == 0) {
        uint32_t last = 1;
        for (int64_t piece = 8; piece > 0; piece /= 2)
            if (at + piece <= length) {
                last = hash_tile(last, row, at, 1, piece);
                at += piece;
            }
        nodes[count++] = last;
    }
    for (; count > 1; count = (count + 1) / 2)
        for (int64_t i = 0; i < count; i += 2)
            nodes[i / 2] = i + 1 < count ? mix(nodes[i], nodes[i + 1] * 3U) : nodes[i];
    uint32_t root = nodes[0];
    free(nodes);
    return root;
}

#endif
