#include "check/probe.h"

#include "data/random.h"
#include "support/memory.h"

/* Past this size, a menu gets two launches at most. */
enum { LARGE_INPUT_ELEMENTS = 1 << 24 };

int64_t seam_column(int64_t seam, int64_t length) {
    int64_t power = INT64_C(1) << (63 - __builtin_clzll((uint64_t)(length - 1) | 1));
    return greater(0, lesser((seam < 2 ? power : length / 2) - seam % 2, length - 1));
}

element_bits poison_of(const element_format *format) {
    return is_float(format) ? format->mask : UINT64_C(0x6b6b6b6b6b6b6b6b) & format->mask;
}

void palette_of_one(element_bits palette[PALETTE_SIZE], element_bits bits) {
    for (int i = 0; i < PALETTE_SIZE; i++)
        palette[i] = bits;
}

void palette_of_range(element_bits palette[PALETTE_SIZE], const element_format *format,
                      int64_t lowest, int64_t highest, double unit) {
    for (int i = 0; i < PALETTE_SIZE; i++) {
        int64_t whole = lowest + random_below((uint64_t)i * GOLDEN_STEP, highest - lowest + 1);
        palette[i] = is_float(format) ? element_of_double(format, (double)whole * unit)
                                      : element_of_whole(format, whole);
    }
}

void palette_mix_signs(element_bits palette[PALETTE_SIZE], const element_format *format) {
    for (int i = 1; format->sign && i < PALETTE_SIZE; i += 2)
        palette[i] = element_negated(format, palette[i]);
}

static bool same_recipe(const recipe *a, const recipe *b) {
    return a->needle == b->needle && a->place == b->place &&
           !memcmp(a->palette, b->palette, sizeof a->palette);
}

static bool same_data(const probe *a, const probe *b) {
    if (a->fill != b->fill || a->hunted != b->hunted)
        return false;
    if (a->fill == fill_marked)
        return !memcmp(&a->marked, &b->marked, sizeof a->marked);
    if (a->fill == fill_ranked)
        return a->ranked.first == b->ranked.first;
    if (a->fill != fill_menu)
        return a->amplitude == b->amplitude;
    bool same = a->rows.count == b->rows.count && a->rows.first == b->rows.first;
    for (int i = 0; same && i < a->rows.count; i++)
        same = same_recipe(&a->rows.recipes[i], &b->rows.recipes[i]);
    return same;
}

void probe_add(probe_plan *plan, probe item) {
    probe_list *list = &plan->list;
    for (size_t i = 0; i < list->count; i++) {
        if (same_data(&list->items[i], &item)) {
            list->items[i].primary |= item.primary;
            list->items[i].thin |= item.thin;
            return;
        }
    }
    item.key = random_at(plan->key, (int64_t)list->count);
    if (item.fill != fill_menu)
        item.padding = poison_of(plan->matrix.format);
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = item;
}

void probe_add_menu(probe_plan *plan, probe item) {
    int64_t rows = plan->matrix.rows.count, launches = divide_up(item.rows.count, rows);
    if (plan->matrix.all.count > LARGE_INPUT_ELEMENTS)
        launches = lesser(launches, 2);
    item.fill = fill_menu;
    for (int launch = 0; launch < launches; launch++) {
        probe served = item;
        served.rows.first = (int)(launch * rows);
        if (rows == 1 || item.rows.count == 1) {
            served.rows = (menu){.recipes = {item.rows.recipes[launch]}, .count = 1};
            served.name = served.rows.recipes[0].name;
        }
        probe_add(plan, served);
    }
}

static void add_probes(probe_plan *plan, const question *asked) {
    if (asked->op == REDUCE_CUSTOM) {
        add_custom_probes(plan, asked);
        return;
    }
    if (goal_of(asked) == GOAL_NONE)
        add_arithmetic_probes(plan, asked);
    else
        add_needle_probes(plan, asked);
    if (is_top_k(asked->op))
        add_ranking_probes(plan, asked);
    add_special_probes(plan, asked);
}

probe_list probes_for(const bench_case *bench, int edition) {
    probe_plan plan = {.matrix = layout_without_repeats(bench),
                       .shares_elements = layout_of(bench).overlaps,
                       .key = random_at(bench->seed, 1 + edition)};
    plan.can_hunt = plan.matrix.rows.count <= HUNT_MAX_ROWS && !plan.shares_elements;
    plan.columns = layout_longest_row(&plan.matrix);
    for (int op = 0; layout_position_count(&plan.matrix) > 0 && op < bench->problem.op_count;
         op++) {
        question asked = question_of(bench, op, 0);
        if (bench->segments)
            question_fit(&asked, plan.columns, 0);
        add_probes(&plan, &asked);
    }
    return plan.list;
}
