/* The named distributions. They use integer arithmetic and correctly rounded operations only, so a
 * seed gives the same bits on every machine. */
#include "data/data_spec.h"
#include "data/pattern.h"
#include "data/random.h"

typedef struct distribution {
    uint64_t key;
    int64_t row_length; /* with repeated elements; 0 if rows are ragged */
    bool with_any, with_all;
} distribution;

static uint64_t draw(const distribution *data, const row_part *part, int column) {
    return random_at(data->key, part->row_offset + edge_offset(part->columns, column));
}

static element_bits uniform_element(const element_format *format, uint64_t random) {
    if (!is_float(format))
        return format->kind == WARP_KIND_BOOL ? random >> 63 : random & format->mask;
    double value = random_signed_unit(random), below_one = 1 - format->epsilon / 2;
    return element_of_double(format, value < below_one ? value : below_one);
}

static element_bits nonzero_element(const element_format *format, uint64_t random) {
    element_bits bits = uniform_element(format, random);
    return element_is_zero(format, bits) ? 1 : bits;
}

static void fill_uniform(const void *settings, const row_part *part, element_bits *restrict bits) {
    for (int i = 0; i < part->columns->count; i++)
        bits[i] = uniform_element(part->format, draw(settings, part, i));
}

/* A share of the floats is up to `spread` away from 1 or -1. Their logarithms add up to about 8 in
 * magnitude, so no partial product overflows even in f16; and a factor that is not 1 differs from
 * it by more than the bound. */
static void fill_factors(const void *settings, const row_part *part, element_bits *restrict bits) {
    const distribution *data = settings;
    const element_format *format = part->format;
    double each = 16 / (double)greater(greater(data->row_length, part->row_length), 64);
    double spread = fmax(each, fmax(4 * format->epsilon, format->bytes == 8 ? 0x1p-22 : 0x1p-8));
    double share = each / spread;
    for (int i = 0; i < part->columns->count; i++) {
        uint64_t random = draw(data, part, i);
        if (!is_float(format)) {
            bits[i] = uniform_element(format, random) | 1;
            continue;
        }
        double factor = 1;
        if ((double)(uint32_t)random < share * 0x1p32)
            factor += spread * random_signed_unit(random_at(random, 0));
        bits[i] = element_of_double(format, factor) | (-(random >> 63) & format->sign);
    }
}

/* Rows take turns at having, and not having, the one element that decides the outcome. */
static void fill_truths(const void *settings, const row_part *part, element_bits *restrict bits) {
    const distribution *data = settings;
    bool zeros = data->with_all ? data->with_any && part->row % 4 >= 2 : true;
    int64_t exception =
        part->row % 2 ? random_below(random_at(~data->key, part->row), part->row_length) : -1;
    for (int i = 0; i < part->columns->count; i++) {
        bool zero = zeros != (edge_index(part->columns, i) == exception);
        bits[i] = zero ? 0 : nonzero_element(part->format, draw(data, part, i));
    }
}

/* The sum of twelve uniform draws: mean 0, variance 1, and within 6. */
static double nearly_normal(uint64_t random) {
    int64_t total = 0;
    for (int word = 0; word < 2; word++) {
        uint64_t draws = random_at(random, word);
        for (int field = 0; field < 6; field++)
            total += (int64_t)(draws >> 10 * field & 1023);
    }
    return ((double)total - 6 * 1023 + random_signed_unit(random) / 2) / 1024;
}

static void fill_normal(const void *settings, const row_part *part, element_bits *restrict bits) {
    const element_format *format = part->format;
    double sixteenth = (double)((format->mask >> 4) + 1);
    element_bits middle = format->kind == WARP_KIND_UNSIGNED ? format->mask / 2 + 1 : 0;
    for (int i = 0; i < part->columns->count; i++) {
        double value = nearly_normal(draw(settings, part, i));
        if (is_float(format))
            bits[i] = element_of_double(format, value);
        else if (format->kind == WARP_KIND_BOOL)
            bits[i] = value > 0;
        else
            bits[i] = element_of_whole(format, (int64_t)(value * sixteenth)) ^ middle;
    }
}

/* Floats: a random sign and mantissa, and an exponent in [lowest, lowest + count). */
static element_bits with_exponent(const element_format *format, uint64_t random, int lowest,
                                  int count) {
    int64_t exponent = format->bias + lowest + random_below(random << 1, count);
    return (-(random >> 63) & format->sign) | (element_bits)exponent << (format->digits - 1) |
           (random & (format->mask / 2 & ~format->infinity));
}

static element_bits wide_element(const element_format *format, uint64_t random) {
    if (is_float(format)) {
        int reach = format->dtype == WARP_F16 ? 10 : format->bias / 3;
        return with_exponent(format, random, -reach, 2 * reach);
    }
    element_bits bits = uniform_element(format, random_at(random, 0)) & element_highest(format);
    bits >>= random_below(random, format->digits);
    return format->sign && random & 1 ? element_negated(format, bits) : bits;
}

static void fill_wide(const void *settings, const row_part *part, element_bits *restrict bits) {
    for (int i = 0; i < part->columns->count; i++)
        bits[i] = wide_element(part->format, draw(settings, part, i));
}

/* Three in four elements are large, and cancel against the row's mirror image. */
static void fill_cancelling(const void *settings, const row_part *part,
                            element_bits *restrict bits) {
    const distribution *data = settings;
    const element_format *format = part->format;
    uint64_t row_key = random_at(~data->key, part->row);
    for (int i = 0; i < part->columns->count; i++) {
        int64_t column = edge_index(part->columns, i), mirror = part->row_length - 1 - column;
        uint64_t pair = random_at(row_key, lesser(column, mirror));
        if (column == mirror || pair * GOLDEN_STEP >> 62 == 0) {
            element_bits small = uniform_element(format, draw(data, part, i));
            bits[i] = is_float(format) ? small : small & 3;
            continue;
        }
        element_bits large = is_float(format) ? with_exponent(format, pair, format->digits / 2, 4)
                                              : uniform_element(format, pair);
        bits[i] = column < mirror ? large : element_negated(format, large);
    }
}

static element_bits edge_element(const element_format *format, uint64_t random) {
    element_bits unit = (element_bits)1 << (format->digits - 1);
    element_bits floats[] = {0, 1, unit - 1, unit};
    element_bits integers[] = {0, 1, element_lowest(format), element_highest(format)};
    element_bits bits = (is_float(format) ? floats : integers)[random & 3];
    return format->sign && random & 4 ? element_negated(format, bits) : bits;
}

/* One element in four is an edge of the type. Rows of floats take turns at holding a few of the
 * values that would swamp every answer if all rows had them. */
static void fill_special(const void *settings, const row_part *part, element_bits *restrict bits) {
    const distribution *data = settings;
    const element_format *format = part->format;
    element_bits inf = format->infinity, minus = format->sign, nan = format->mask, most = inf - 1;
    const element_bits guests[8][2] = {{inf, nan}, {0, minus},          {inf, inf},
                                       {1, 0},     {minus | inf, 0},    {inf, minus | inf},
                                       {most, 0},  {most, minus | most}};
    uint64_t row_key = random_at(~data->key, part->row);
    int64_t seats[] = {random_below(row_key, part->row_length),
                       random_below(row_key * GOLDEN_STEP, part->row_length)};
    for (int i = 0; i < part->columns->count; i++) {
        uint64_t random = draw(data, part, i);
        int64_t column = edge_index(part->columns, i);
        if (is_float(format) && (column == seats[0] || column == seats[1]))
            bits[i] = guests[part->row % 8][column == seats[1]];
        else if (random * GOLDEN_STEP >> 62 == 0)
            bits[i] = edge_element(format, random);
        else
            bits[i] = uniform_element(format, random);
    }
}

static bool has_op(const reduce_problem *problem, reduce_op op) {
    for (int i = 0; i < problem->op_count; i++)
        if (reduce_problem_op_like(problem, i) == op)
            return true;
    return false;
}

void distribution_write(const bench_case *bench, void *storage) {
    static pattern *const patterns[] = {
#define PATTERN(id, name) fill_##name,
        DATA_DISTRIBUTIONS(PATTERN)
#undef PATTERN
    };
    distribution data = {.key = random_at(bench->seed, 0),
                         .row_length = bench->segments ? 0 : bench->info.reduced_count,
                         .with_any = has_op(&bench->problem, REDUCE_ANY),
                         .with_all = has_op(&bench->problem, REDUCE_ALL)};
    pattern *fill = patterns[bench->data->kind];
    if (fill == fill_uniform && has_op(&bench->problem, REDUCE_PROD))
        fill = fill_factors;
    else if (fill == fill_uniform && (data.with_any || data.with_all))
        fill = fill_truths;
    pattern_write(bench, fill, &data, storage);
}
