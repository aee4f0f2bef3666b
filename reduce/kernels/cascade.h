/* Keeps chains of float additions short. Tiles are absorbed into level 0, and each level carries
 * into the next after CASCADE_RADIX merges, as an odometer does. The planner picks LEVELS so that
 * the top takes at most CASCADE_TOP. A cascade's levels lie `pitch` states apart. */

FUNCTION void cascade_start(state *levels, long long pitch) {
    UNROLLED
    for (int level = 0; level < LEVELS; level++)
        levels[level * pitch] = identity();
}

/* Call after each absorb, with how many there have been. */
FUNCTION void cascade_carry(state *levels, long long pitch, count_type steps) {
    UNROLLED_ON_GPU
    for (int level = 1; level < LEVELS; level++) {
        if (steps % CASCADE_RADIX)
            break;
        steps /= CASCADE_RADIX;
        levels[level * pitch] = merge(levels[level * pitch], levels[(level - 1) * pitch]);
        levels[(level - 1) * pitch] = identity();
    }
}

FUNCTION state cascade_total(const state *levels, long long pitch) {
    state total = levels[0];
    UNROLLED_ON_GPU
    for (int level = 1; level < LEVELS; level++)
        total = merge(levels[level * pitch], total);
    return total;
}
