/* Probes with the values on which the rules are easiest to break. Each row has one kind, since a
 * NaN would hide all the others. */
#include "check/probe.h"

#define OP(name) (1u << REDUCE_##name)
enum {
    SUMS = OP(SUM) | OP(MEAN),
    SIZES = OP(SUMSQ) | OP(L1) | OP(L2),
    SPREADS = OP(VAR) | OP(STD),
    LOWS = OP(MIN) | OP(ARGMIN),
    TOPS = OP(TOPK) | OP(ARGTOPK),
    HIGHS = OP(MAX) | OP(ARGMAX) | TOPS,
    INDICES = OP(ARGMIN) | OP(ARGMAX),
    TRUTHS = OP(ANY) | OP(ALL) | OP(COUNT_NONZERO),
    EVERY_OP = (1u << REDUCE_OP_END) - 1
};

typedef struct kitchen {
    const question *asked;
    menu rows;
} kitchen;

/* A row of `background` to adjust, which joins the menu only if the op is one of `ops`. */
static recipe *offer(kitchen *cook, unsigned ops, const char *name, element_bits background,
                     element_bits needle, needle_place place) {
    recipe *row = &cook->rows.recipes[cook->rows.count];
    *row = (recipe){name, .needle = needle, .place = place};
    palette_of_one(row->palette, background);
    cook->rows.count += (int)(ops >> cook->asked->op & 1);
    return row;
}

static recipe *offer_range(kitchen *cook, unsigned ops, const char *name, int64_t lowest,
                           int64_t highest, double unit) {
    recipe *row = offer(cook, ops, name, 0, 0, NEEDLE_NOWHERE);
    palette_of_range(row->palette, cook->asked->input, lowest, highest, unit);
    return row;
}

/* The mean is so far above the spread that the squares of the elements lose it altogether. */
static void offer_large_mean(kitchen *cook) {
    const question *asked = cook->asked;
    int64_t digits = lesser(asked->input->digits - 1, asked->acc->digits * 5 / 8);
    if (digits > 4)
        offer_range(cook, SPREADS, "a large mean", INT64_C(1) << digits, (INT64_C(1) << digits) + 9,
                    1);
}

/* Most telling first, since a large input gets only the first two. */
static void offer_floats(kitchen *cook) {
    const element_format *format = cook->asked->input;
    element_bits one = element_of_double(format, 1), inf = format->infinity, minus = format->sign;
    element_bits nan = minus | inf | 1; /* negative and signalling, so it must not come out as is */
    double huge = format->largest / 0x1p10, tiny = format->smallest_normal;
    if (format->dtype != WARP_F16) {
        huge = ldexp(1, format->bias * 3 / 4);
        tiny = 1 / huge;
    }
    offer(cook, EVERY_OP & ~TRUTHS & ~INDICES, "one NaN", one, nan, NEEDLE_ANYWHERE);
    offer(cook, INDICES, "several NaNs", one, nan, NEEDLE_ONWARDS);
    offer(cook, TRUTHS, "NaN alone", format->mask, 0, NEEDLE_NOWHERE);
    offer_large_mean(cook);
    /* Every addition rounds the same way, so a long chain drifts past the bound. */
    offer(cook, SUMS | SIZES | SPREADS, "a constant", element_of_double(format, 0.7), 0,
          NEEDLE_NOWHERE);
    offer(cook, LOWS, "+inf alone", inf, 0, NEEDLE_NOWHERE);
    offer(cook, HIGHS | OP(LOGSUMEXP), "-inf alone", minus | inf, 0, NEEDLE_NOWHERE);
    offer(cook, LOWS, "one -0 among +0", 0, minus, NEEDLE_ANYWHERE);
    offer(cook, HIGHS, "one +0 among -0", minus, 0, NEEDLE_ANYWHERE);
    palette_mix_signs(offer(cook, TOPS, "zeros of both signs", 0, 0, NEEDLE_NOWHERE)->palette,
                      format);
    recipe *nans = offer(cook, TOPS, "different NaNs among infinities", inf, 0, NEEDLE_NOWHERE);
    for (element_bits i = 0; i < PALETTE_SIZE; i += 3)
        nans->palette[i] = inf | (i + 1);
    palette_mix_signs(nans->palette, format);
    offer(cook, SUMS | TRUTHS | OP(ABSMAX) | OP(L2) | OP(PROD), "-0 alone", minus, 0,
          NEEDLE_NOWHERE);
    offer(cook, SUMS | OP(LOGSUMEXP) | OP(L2), "several infinities", one, inf, NEEDLE_ONWARDS);
    offer(cook, SUMS | OP(L1) | OP(PROD) | OP(ABSMAX) | SPREADS, "infinities of both signs", one,
          inf, NEEDLE_AND_OPPOSITE);
    offer(cook, OP(LOGSUMEXP), "one finite element", minus | inf, one, NEEDLE_ANYWHERE);
    offer(cook, OP(PROD), "one subnormal", one,
          element_of_double(format, format->smallest_normal / 2), NEEDLE_ANYWHERE);
    offer_range(cook, EVERY_OP & ~(OP(PROD) | OP(LOGSUMEXP) | OP(SUMSQ) | SPREADS), "subnormals", 1,
                100, format->smallest);
    offer_range(cook, OP(L2) | OP(STD) | OP(LOGSUMEXP), "huge values", 1, 9, huge);
    offer_range(cook, OP(L2) | OP(STD), "tiny values", 1, 9, tiny);
    offer_range(cook, OP(LOGSUMEXP), "very negative values", -255, -250, 4);
}

static void offer_integers(kitchen *cook) {
    const element_format *format = cook->asked->input;
    element_bits lowest = element_lowest(format), highest = element_highest(format);
    if (format->kind == WARP_KIND_BOOL) {
        recipe *row = offer(cook, EVERY_OP, "true bytes other than 1", 0, 0, NEEDLE_NOWHERE);
        palette_of_range(row->palette, format_of(WARP_U8), 1, 255, 1);
        offer(cook, EVERY_OP, "one true byte other than 1", 0, 2, NEEDLE_ANYWHERE);
        return;
    }
    offer_large_mean(cook);
    offer(cook, EVERY_OP & ~(HIGHS | TRUTHS | OP(ABSMAX)), "the highest value alone", highest, 0,
          NEEDLE_NOWHERE);
    offer(cook, HIGHS | OP(ABSMAX) | (format->sign ? SUMS | SIZES | TRUTHS : 0),
          "the lowest value alone", lowest, 0, NEEDLE_NOWHERE);
}

void add_special_probes(probe_plan *plan, const question *asked) {
    kitchen cook = {.asked = asked};
    if (is_float(asked->input))
        offer_floats(&cook);
    else
        offer_integers(&cook);
    probe_add_menu(plan, (probe){"special values", .padding = poison_of(asked->input),
                                 .unusual = true, .rows = cook.rows});
}
