#include "primitives/trials.h"

#include "data/random.h"
#include "support/memory.h"

static const primitive_trial warp_trials[] = {
    {GROUP_WHOLE, 128, 64, VALUES_NEAR_ONE},     {GROUP_WHOLE, 64, 64, VALUES_ANY_BITS},
    {GROUP_WHOLE, 64, 64, VALUES_TIED},          {GROUP_WHOLE, 128, 64, VALUES_MOSTLY_ZERO},
    {GROUP_WHOLE, 128, 64, VALUES_MOSTLY_ONE},   {GROUP_PARTS, 64, 1, VALUES_ANY_BITS},
    {GROUP_PARTS, 64, 2, VALUES_TIED},           {GROUP_PARTS, 64, 4, VALUES_ANY_BITS},
    {GROUP_PARTS, 64, 8, VALUES_NEAR_ONE},       {GROUP_PARTS, 64, 16, VALUES_NEAR_ONE},
    {GROUP_PARTS, 64, 32, VALUES_NEAR_ONE},      {GROUP_PARTS, 64, 16, VALUES_MOSTLY_ZERO},
    {GROUP_PARTS, 64, 16, VALUES_MOSTLY_ONE},    {GROUP_PRESENT, 1, 64, VALUES_ANY_BITS},
    {GROUP_PRESENT, 63, 64, VALUES_NEAR_ONE},    {GROUP_PRESENT, 83, 64, VALUES_NEAR_ONE},
    {GROUP_PRESENT, 43, 8, VALUES_TIED},         {GROUP_SURVIVORS, 128, 64, VALUES_NEAR_ONE},
    {GROUP_SURVIVORS, 53, 64, VALUES_ANY_BITS},  {GROUP_SURVIVORS, 64, 4, VALUES_TIED},
    {GROUP_SURVIVORS, 61, 16, VALUES_MOSTLY_ONE}};

static const primitive_trial block_trials[] = {
    {GROUP_WHOLE, 1, 64, VALUES_ANY_BITS},   {GROUP_WHOLE, 3, 64, VALUES_TIED},
    {GROUP_WHOLE, 31, 64, VALUES_ANY_BITS},  {GROUP_WHOLE, 64, 64, VALUES_MOSTLY_ZERO},
    {GROUP_WHOLE, 65, 64, VALUES_NEAR_ONE},  {GROUP_WHOLE, 173, 64, VALUES_NEAR_ONE},
    {GROUP_WHOLE, 1024, 64, VALUES_NEAR_ONE}};

const primitive_trial *trial_at(size_t index, bool for_block) {
    if (for_block)
        return index < COUNT_OF(block_trials) ? &block_trials[index] : NULL;
    return index < COUNT_OF(warp_trials) ? &warp_trials[index] : NULL;
}

static element_bits tied_value(const element_format *format, uint64_t random) {
    const element_bits zero = 0;
    const element_bits choices[] = {zero,
                                    element_negated(format, zero),
                                    zero,
                                    element_negated(format, zero),
                                    1,
                                    element_lowest(format),
                                    element_highest(format)};
    return choices[random_below(random, COUNT_OF(choices))];
}

static element_bits make_value(const element_format *format, value_style style, uint64_t random) {
    const element_bits any = format->kind == WARP_KIND_BOOL ? random & 1 : random & format->mask;
    const element_bits sign = is_float(format) ? any & format->sign : 0;
    const bool rare = random_below(random_at(random, 0), 64) == 0;
    switch (style) {
    case VALUES_NEAR_ONE:
        if (is_float(format))
            return sign |
                   element_of_double(format, 1 + random_signed_unit(random_at(random, 1)) / 16);
        return format->kind == WARP_KIND_BOOL ? !rare : any | 1;
    case VALUES_TIED:
        return tied_value(format, random);
    case VALUES_MOSTLY_ZERO:
        return rare ? any : sign;
    case VALUES_MOSTLY_ONE:
        return rare ? sign : element_of_whole(format, 1);
    default:
        return any;
    }
}

/* Mostly within a part, sometimes just past it, and sometimes anything. */
static uint32_t make_operand(uint32_t width, uint64_t random) {
    const int64_t limits[] = {width / 4 + 1, width, width, 3 * width, INT64_C(1) << 32};
    return (uint32_t)random_below(random, limits[(uint32_t)random % COUNT_OF(limits)]);
}

void trial_make_records(const primitive_trial *trial, const element_format *format, int line,
                        uint64_t key, bool uniform_operand, thread_record *records) {
    memset(records, 0, trial->threads * sizeof *records);
    int64_t draws = 1;
    for (thread_record *record = records; record < records + trial->threads; record++) {
        for (int element = 0; element < line; element++) {
            element_store(record->value, element, format->bytes,
                          make_value(format, trial->values, random_at(key, draws++)));
            record->index[element] = (uint32_t)random_at(key, draws++);
        }
        record->operand = make_operand(trial->width, random_at(key, uniform_operand ? 0 : draws++));
        record->flag = random_below(random_at(key, draws++), 5) == 0;
        record->leaves =
            trial->group == GROUP_SURVIVORS && random_below(random_at(key, draws++), 5) < 2;
    }
}
