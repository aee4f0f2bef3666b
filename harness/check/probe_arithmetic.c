/* Probes for the ops to which every element contributes. In each, the answer moves by more than its
 * bound, and by more than the result's rounding, when one element is lost or doubled. */
#include "check/probe.h"

/* The largest whole number below which every format holds them all; 2^53 - 1 at most. */
static int64_t exact_limit(const element_format *format) {
    return (INT64_C(1) << lesser(format->digits, DBL_MANT_DIG)) - 1;
}

static int64_t element_limit(const question *asked) {
    return lesser(exact_limit(asked->input), exact_limit(asked->acc));
}

/* False if the types leave no room for it. */
static bool add_balanced(probe_plan *plan, const question *asked) {
    if (!asked->input->sign || !asked->acc->sign || plan->shares_elements)
        return false;
    /* Up to room / n, no order can round. Past it, one that ignores the values rounds with odds
     * below e^-72, by Hoeffding's inequality. */
    double room = (double)exact_limit(asked->acc), length = (double)asked->length;
    double amplitude = fmax(room / length, fmin(255, room / (6 * sqrt(length))));
    amplitude = fmin(amplitude, (double)element_limit(asked));
    if (amplitude < 7)
        return false;
    probe_add(plan, (probe){"balanced whole numbers", fill_balanced, .primary = true,
                            .exact = {1, true}, .amplitude = (int64_t)amplitude});
    return true;
}

/* ---- Tallies: rows of marks on a neutral background ---- */

typedef struct tally {
    const question *asked;
    int64_t length;
    double unit;        /* a mark's size */
    double peak, floor; /* logsumexp's mark and background */
} tally;

static number answer_of(const tally *rows, number marks) {
    number n = rows->length;
    switch (rows->asked->op) {
    case REDUCE_SUMSQ:
        return marks * rows->unit * rows->unit;
    case REDUCE_MEAN:
        return marks / n;
    case REDUCE_L2:
        return sqrtl(marks);
    case REDUCE_VAR:
    case REDUCE_STD: {
        number variance = marks * (n - marks) / n / fmaxl(n - rows->asked->ddof, 1);
        return rows->asked->op == REDUCE_VAR ? variance : sqrtl(variance);
    }
    case REDUCE_LOGSUMEXP:
        return rows->peak + logl(marks + (n - marks) * expl(rows->floor - rows->peak));
    default:
        return marks * rows->unit;
    }
}

static element_bits result_of(const tally *rows, number marks) {
    return number_to_element(answer_of(rows, marks), rows->asked->result->dtype);
}

/* The most marks at which one more changes the answer by four times its bound. */
static int64_t capacity_of(const tally *rows) {
    const question *asked = rows->asked;
    number bound = asked->chain_error;
    switch (asked->op) {
    case REDUCE_MEAN:
        return exact_limit(asked->acc) / 32;
    case REDUCE_L2:
        return (int64_t)(1 / (8 * bound));
    case REDUCE_VAR:
    case REDUCE_STD:
        return lesser((int64_t)(1 / (32 * bound)), (rows->length + 3) / 4);
    case REDUCE_LOGSUMEXP:
        return (int64_t)(1 / (4 * (4 * bound + asked->acc->epsilon * (rows->peak + 16))));
    default:
        return exact_limit(asked->acc);
    }
}

/* The fewest marks that give the same result as `marks` do: one less gives another. */
static int64_t brink_below(const tally *rows, int64_t marks) {
    int64_t other = 0;
    for (element_bits result = result_of(rows, marks); marks - other > 1;) {
        int64_t middle = other + (marks - other) / 2;
        *(result_of(rows, middle) == result ? &marks : &other) = middle;
    }
    return marks;
}

/* Whether one mark less (step -1) or more (step 1) changes the result. An inexact op must stand
 * clear of a tie, which could go either way, and a variance moves less if its count moves too. */
static bool shows_step(const tally *rows, int64_t marks, int step) {
    reduce_op op = rows->asked->op;
    element_bits result = result_of(rows, marks);
    if (op == REDUCE_SUM || op == REDUCE_SUMSQ || op == REDUCE_L1)
        return result != result_of(rows, marks + step);
    bool coarse = result_of(rows, marks - 0.25L * step) == result;
    return result != result_of(rows, marks + 0.7L * step) &&
           (!coarse || result == result_of(rows, marks + 0.25L * step));
}

/* A coarse result hides one element, unless the answer stands at a rounding boundary. */
static int64_t marks_at_brink(const tally *rows, int64_t marks, int step) {
    int64_t candidate = marks, above = marks;
    for (int tries = 0; tries < 12 && candidate > 0 && above > 0; tries++) {
        if (shows_step(rows, candidate, step))
            return candidate;
        above = brink_below(rows, above) - 1;
        candidate = above + (step < 0);
    }
    return marks;
}

/* Marks of different sizes, where there is room, also show an element read in another's place. */
static int64_t largest_mark(const tally *rows) {
    const question *asked = rows->asked;
    int64_t room = lesser(capacity_of(rows), exact_limit(asked->result)) / asked->length;
    if (asked->op == REDUCE_SUMSQ)
        room = (int64_t)sqrt((double)room);
    else if (asked->op != REDUCE_SUM && asked->op != REDUCE_L1 && asked->op != REDUCE_MEAN)
        room = 1;
    return greater(1, lesser(room, lesser(element_limit(asked), PALETTE_SIZE)));
}

/* A tally suits only the longest of ragged rows. Two marks of different sizes, on the background of
 * that `item`, show in a row of any length that an end is lost or belongs to the neighbour. */
static void add_marked_ends(probe_plan *plan, const tally *rows, probe item) {
    int64_t lowest = rows->asked->op == REDUCE_LOGSUMEXP ? (int64_t)rows->peak : 1;
    item.name = "marked ends";
    item.marked.count = 2;
    item.marked.sparseness = 0;
    item.exact.unit = 1;
    palette_of_range(item.marked.marks, rows->asked->input, lowest, lowest + 2, 1);
    probe_add(plan, item);
}

static void add_tallies(probe_plan *plan, const question *asked) {
    const element_format *input = asked->input;
    int64_t columns = plan->columns, repeats = asked->length / columns;
    tally rows = {asked, columns, .unit = 1,
                  .peak = input->sign ? 0 : (double)lesser(exact_limit(input), 40),
                  .floor = input->sign ? -100 : 0};
    int64_t marks = greater(1, lesser(columns, capacity_of(&rows) / repeats));
    /* A share such as 1/4 would put every mark in the same lanes. */
    marks -= marks < columns ? marks / 19 : 0;
    /* A variance counts its unmarked elements too. */
    int64_t seen_per_mark = asked->op == REDUCE_VAR || asked->op == REDUCE_STD ? 4 : 1;
    probe item = {"a tally", fill_marked, .primary = true,
                  .thin = plan->can_hunt && is_float(input) && is_float(asked->acc) &&
                          capacity_of(&rows) * seen_per_mark < asked->length};

    if (asked->op == REDUCE_LOGSUMEXP) {
        palette_of_one(item.marked.marks, element_of_whole(input, (int64_t)rows.peak));
        palette_of_one(item.marked.background, element_of_whole(input, (int64_t)rows.floor));
    } else {
        bool scales = is_float(input) && is_float(asked->acc) && asked->result->dtype == WARP_F16;
        while (scales && rows.unit > 0x1p-14 && answer_of(&rows, marks) > asked->result->largest)
            rows.unit /= 2;
        palette_of_range(item.marked.marks, input, 1, largest_mark(&rows), rows.unit);
        if (asked->acc->sign &&
            (asked->op == REDUCE_SUMSQ || asked->op == REDUCE_L1 || asked->op == REDUCE_L2))
            palette_mix_signs(item.marked.marks, input);
    }
    item.exact.unit = rows.unit;
    item.marked.sparseness = plan->matrix.cuts ? seen_per_mark : 0;
    for (int step = -1; step <= 1; step += 2) {
        item.marked.count = marks_at_brink(&rows, marks, step);
        probe_add(plan, item);
        item.primary = item.thin = false;
    }
    if (plan->matrix.cuts)
        add_marked_ends(plan, &rows, item);
}

/* ---- Products and counts ---- */

/* Powers of 2 and -1 multiply exactly. Any one -1 decides the sign; where an even number are lost,
 * the marks at the ends and the random signs of the second probe show it. */
static void add_powers(probe_plan *plan, const question *asked) {
    const element_format *input = asked->input, *result = asked->result;
    int64_t room = lesser(asked->acc->bias, is_float(result) ? result->bias : result->digits - 1);
    int64_t columns = plan->columns;
    probe item = {"powers of two", fill_marked, .primary = true,
                  .marked.count = lesser(columns, room / (asked->length / columns))};
    int64_t sign = input->sign ? -1 : 1;
    palette_of_one(item.marked.marks, element_of_whole(input, 2 * sign));
    palette_of_one(item.marked.background, element_of_whole(input, sign));
    probe_add(plan, item);

    item.primary = false;
    item.marked.count -= item.marked.count / 3;
    if (is_float(input) && is_float(result))
        palette_of_one(item.marked.marks, element_of_double(input, 0.5));
    palette_mix_signs(item.marked.marks, input);
    palette_mix_signs(item.marked.background, input);
    probe_add(plan, item);
}

static void add_odd(probe_plan *plan, const question *asked) {
    probe_add(plan,
              (probe){"odd numbers", fill_odd, .primary = true, .amplitude = element_limit(asked)});
}

static void add_counts(probe_plan *plan, const question *asked) {
    int64_t columns = plan->columns;
    probe item = {"no zeros", fill_marked, .marked.count = columns};
    palette_of_range(item.marked.marks, asked->input, 1, 100, 0.25);
    palette_mix_signs(item.marked.marks, asked->input);
    probe_add(plan, item);
    item.name = "some zeros";
    item.primary = true;
    item.marked.count = columns * 4 / 7;
    item.marked.sparseness = plan->matrix.cuts ? 2 : 0;
    probe_add(plan, item);
}

void add_arithmetic_probes(probe_plan *plan, const question *asked) {
    bool wraps = !is_float(asked->acc), whole_result = !is_float(asked->result);
    bool linear = asked->op == REDUCE_SUM || asked->op == REDUCE_MEAN;
    if (asked->op == REDUCE_COUNT_NONZERO)
        add_counts(plan, asked);
    else if (wraps && asked->input->kind != WARP_KIND_BOOL &&
             (whole_result || asked->op == REDUCE_PROD))
        add_odd(plan, asked);
    else if (asked->op == REDUCE_PROD)
        add_powers(plan, asked);
    else if (!linear || !add_balanced(plan, asked))
        add_tallies(plan, asked);
}
