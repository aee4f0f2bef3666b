/* The search, on made-up costs. */
#include "run/tune/search.h"
#include "support/tests/scratch.h"

#include <math.h>

typedef struct landscape {
    double (*cost)(const choice *plan, const struct landscape *world); /* NaN: a wrong answer */
    double noise; /* half an interval, over its median */
    size_t round, newcomers;
    choice last_field[2];
} landscape;

static size_t index_of(const char *name) {
    size_t i = 0;
    while (strcmp(reduce_constant_at(i)->name, name) != 0)
        i++;
    return i;
}

static bool is(const choice *plan, const char *strategy) {
    return strcmp(plan->strategy, strategy) == 0;
}

/* The planner takes warp_xor, block=256 and unroll=4. */
static choice plan_for(choice asked) {
    int64_t *block = &asked.constants[index_of("block")];
    int64_t *unroll = &asked.constants[index_of("unroll")];
    asked.strategy = is(&asked, "auto") ? "warp_xor" : asked.strategy;
    *block = *block ? *block : 256;
    *unroll = *unroll ? *unroll : 4;
    return asked;
}

static warp_status measure(void *context, candidate *field, size_t count) {
    landscape *world = context;
    world->round++;
    for (size_t i = 0; i < count; i++) {
        assert_false(is(&field[i].asked, "simd"));
        choice plan = plan_for(field[i].asked);
        assert_in_range(plan.constants[index_of("block")], 32, 1024);
        bool declined = is(&plan, "cluster");
        double ns = declined ? NAN : world->cost(&plan, world);
        world->newcomers += !declined && !field[i].planned.strategy;
        field[i].planned = declined ? (choice){0} : plan;
        field[i].time_ns = (median_estimate){ns, ns * (1 - world->noise), ns * (1 + world->noise)};
        if (i < 2)
            world->last_field[i] = plan;
    }
    return WARP_OK;
}

static search_outcome search_in(landscape *world, size_t budget) {
    const search_terms terms = {plan_for((choice){.strategy = "auto"}), true, budget, measure,
                                world};
    search_outcome outcome;
    assert_int_equal(search_run(&terms, &outcome), WARP_OK);
    assert_int_equal(outcome.tried_count, world->newcomers);
    assert_in_range(outcome.tried_count, 1, budget);
    return outcome;
}

static double steps_from(const choice *plan, const char *constant, double best) {
    return fabs(log2((double)plan->constants[index_of(constant)] / best));
}

/* two_pass starts second to warp_xor, and ends ahead of it. */
static double two_valleys(const choice *plan, const landscape *world) {
    (void)world;
    if (is(plan, "two_pass"))
        return 50 + 15 * (steps_from(plan, "block", 1024) + steps_from(plan, "unroll", 1));
    return is(plan, "warp_xor") ? 90 + 10 * steps_from(plan, "block", 128) : 500;
}

static void it_descends_from_the_two_best_strategies(void **state) {
    (void)state;
    landscape world = {.cost = two_valleys};
    search_outcome outcome = search_in(&world, DEFAULT_SEARCH_BUDGET);
    assert_true(outcome.finished);
    assert_int_equal(outcome.place, 1);
    assert_string_equal(world.last_field[1].strategy, "two_pass");
    assert_int_equal(world.last_field[1].constants[index_of("block")], 1024);
    assert_int_equal(world.last_field[1].constants[index_of("unroll")], 1);
    assert_true(outcome.speedup == 2);
}

static void it_keeps_to_its_budget(void **state) {
    (void)state;
    for (size_t budget = 1; budget < 20; budget++)
        assert_true(search_in(&(landscape){.cost = two_valleys}, budget).finished);
}

static double lucky_at_first(const choice *plan, const landscape *world) {
    return !is(plan, "serial") ? 100 : world->round == 1 ? 50 : 101;
}

static double barely_faster(const choice *plan, const landscape *world) {
    (void)world;
    return is(plan, "serial") ? 97.5 : 100;
}

static double wrong_but_for_auto(const choice *plan, const landscape *world) {
    (void)world;
    return is(plan, "warp_xor") ? 100 : NAN;
}

static void auto_stays_unless_it_is_clearly_beaten(void **state) {
    (void)state;
    landscape worlds[] = {{.cost = lucky_at_first},
                          {.cost = barely_faster},
                          {.cost = wrong_but_for_auto},
                          {.cost = two_valleys, .noise = 0.4}};
    for (size_t i = 0; i < sizeof worlds / sizeof *worlds; i++) {
        search_outcome outcome = search_in(&worlds[i], DEFAULT_SEARCH_BUDGET);
        assert_true(outcome.finished);
        assert_int_equal(outcome.place, 0);
        assert_string_equal(worlds[i].last_field[0].strategy, "warp_xor");
    }
}

static double wrong_later(const choice *plan, const landscape *world) {
    return world->round == 2 ? NAN : two_valleys(plan, world);
}

static void a_wrong_leader_ends_the_search(void **state) {
    (void)state;
    landscape world = {.cost = wrong_later};
    const search_terms terms = {plan_for((choice){.strategy = "auto"}), true, 48, measure, &world};
    search_outcome outcome;
    assert_int_equal(search_run(&terms, &outcome), WARP_OK);
    assert_false(outcome.finished);
    assert_int_equal(world.round, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_descends_from_the_two_best_strategies),
        cmocka_unit_test(it_keeps_to_its_budget),
        cmocka_unit_test(auto_stays_unless_it_is_clearly_beaten),
        cmocka_unit_test(a_wrong_leader_ends_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
