/* Probes: inputs designed so that one kind of fault changes the answer beyond doubt. The oracle
 * answers them like any other data, so a probe never needs to know its own answers. */
#ifndef HARNESS_PROBE_H
#define HARNESS_PROBE_H

#include "check/rule.h"
#include "data/pattern.h"

enum { PALETTE_SIZE = 32, MAX_RECIPES = 12 };

/* With so few rows, a needle is moved from launch to launch; with more, each row has its own. */
enum { HUNT_MAX_ROWS = 256 };

/* Seams are the columns on both sides of where a row is most often cut: its middle, and its largest
 * power of 2, where a tile of every smaller power ends too. */
enum { SEAM_COUNT = 4 };
int64_t seam_column(int64_t seam, int64_t length);

typedef enum needle_place {
    NEEDLE_NOWHERE,
    NEEDLE_FIRST,
    NEEDLE_LAST,
    NEEDLE_ANYWHERE,
    NEEDLE_ONWARDS, /* from anywhere to the end, so that all but the first are ties */
    NEEDLE_AND_OPPOSITE
} needle_place;

/* A row drawn from a palette, but for its needles. */
typedef struct recipe {
    const char *name;
    element_bits palette[PALETTE_SIZE];
    element_bits needle;
    needle_place place;
} recipe;

/* Row r follows recipe (first + r) % count. */
typedef struct menu {
    recipe recipes[MAX_RECIPES];
    int count, first;
} menu;

/* A row with `count` marks on a background, its two ends among them. */
typedef struct marking {
    int64_t count;
    int64_t sparseness; /* if not 0: at most one mark for every so many elements */
    element_bits marks[PALETTE_SIZE], background[PALETTE_SIZE];
} marking;

/* Where the best elements of a row lie. */
typedef enum ranking_order {
    RANKED_ASCENDING,
    RANKED_DESCENDING,
    RANKED_AT_THE_ENDS,
    RANKED_IN_A_RUN,
    RANKED_IN_STEP, /* a large power of 2 apart, as one thread's are */
    RANKED_END
} ranking_order;

/* Row r has order (first + r) % RANKED_END. */
typedef struct ranking {
    int64_t first, places;
} ranking;

/* What a needle must be to decide an op's answer alone. */
typedef enum goal { GOAL_NONE, GOAL_LOW, GOAL_HIGH, GOAL_LARGE, GOAL_TRUE, GOAL_FALSE } goal;

goal goal_of(const question *asked);

typedef struct probe {
    const char *name;
    pattern *fill; /* its settings are this probe */
    uint64_t key;
    element_bits padding; /* for the guards and gaps: a value that spoils the answer */
    exactness exact;
    bool unusual; /* not for subjects with ordinary_values_only */
    bool primary; /* its op's best test, which is repeated after timing */
    goal hunted;  /* the menu's needle is then moved through the rows */
    bool thin;    /* its marks may miss a lost element, so a NaN then visits the seams */
    union {
        menu rows;
        marking marked;
        ranking ranked;
        int64_t amplitude;
    };
} probe;

typedef struct probe_list {
    probe *items; /* to free */
    size_t count;
} probe_list;

/* For all the case's ops, and its listed offsets if it has segments; `edition` gives other random
 * bits. Empty if the input is. */
probe_list probes_for(const bench_case *bench, int edition);

/* ---- For the files that design probes ---- */

typedef struct probe_plan {
    probe_list list;
    layout matrix;   /* without repeats */
    int64_t columns; /* of its longest row, for which probes are designed */
    bool shares_elements;
    bool can_hunt; /* whether needles can move from launch to launch */
    uint64_t key;
} probe_plan;

/* Fills in the key, and the padding unless it is a menu's. Leaves out one that is there already. */
void probe_add(probe_plan *plan, probe item);
/* Enough probes for every recipe to meet a row. */
void probe_add_menu(probe_plan *plan, probe item);

void add_arithmetic_probes(probe_plan *plan, const question *asked);
void add_needle_probes(probe_plan *plan, const question *asked);
void add_custom_probes(probe_plan *plan, const question *asked);
void add_ranking_probes(probe_plan *plan, const question *asked);
void add_special_probes(probe_plan *plan, const question *asked);

pattern fill_menu, fill_marked, fill_balanced, fill_odd, fill_ranked;

/* NaN, or a large and irregular integer. */
element_bits poison_of(const element_format *format);
void palette_of_one(element_bits palette[PALETTE_SIZE], element_bits bits);
/* Whole numbers from `lowest` to `highest`, times `unit` for floats. */
void palette_of_range(element_bits palette[PALETTE_SIZE], const element_format *format,
                      int64_t lowest, int64_t highest, double unit);
/* Negates every other entry, where the format has a sign. */
void palette_mix_signs(element_bits palette[PALETTE_SIZE], const element_format *format);

#endif
