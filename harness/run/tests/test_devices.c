/* --device: picking a GPU, sweeping several, and pointing out the odd one. */
#include "run/tests/planted_cards.h"

#include "support/memory.h"

#include <stdlib.h>

static const char config[] =
    "{'op': 'sum', 'shape': [1000], 'strategy': 'scalar', 'data': {'values': [0.00035]}}";

#define ON(...) RUN_CONFIG(config, "--no-ceiling", "--device", __VA_ARGS__)

static void a_number_picks_that_card_alone(void **state) {
    (void)state;
    plant("wrong@1");
    assert_exit(ON("2"), EXIT_RIGHT);
    const outcome *ran = ON("1");
    assert_exit(ran, EXIT_WRONG);
    assert_contains(ran->out, "cuda (device 1)");
    assert_int_equal(json_member_number(row_at(ran, 0), "device_index"), 1);
    assert_null(json_member(row_at(ran, 0), "replica"));
}

static void numbers_count_among_the_cards_already_visible(void **state) {
    (void)state;
    plant("wrong@GPU-b");
    setenv("CUDA_VISIBLE_DEVICES", "7,GPU-b,1", 1);
    const outcome *ran = ON("all");
    unsetenv("CUDA_VISIBLE_DEVICES");
    assert_exit(ran, EXIT_WRONG);
    assert_column(ran, "status", "pass fail pass");
    assert_standings(ran, "ok wrong ok");
}

static void a_card_that_is_not_there_never_becomes_another(void **state) {
    (void)state;
    plant("");
    const outcome *ran = ON("3");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_contains(ran->err, "cuda has only 3");
    assert_null(ran->document);
    ran = ON("1", "--backend", "cpu");
    assert_exit(ran, EXIT_COULD_NOT_RUN);
    assert_contains(ran->err, "picks among GPUs");
}

static void a_slow_card_sets_the_exit_code_only_past_a_given_limit(void **state) {
    (void)state;
    plant("slow@2");
    const outcome *ran = ON("all");
    assert_exit(ran, EXIT_RIGHT);
    assert_standings(ran, "ok ok slow");
    assert_int_equal(json_member_number(json_member(device_at(ran, 2), "standing"), "time_ratio"),
                     2);
    assert_exit(ON("2,0", "--slow-limit", "50"), EXIT_SLOWER);
    assert_exit(ON("2,0", "--slow-limit", "150"), EXIT_RIGHT);
}

static void other_bits_within_the_bound_are_wrong_too(void **state) {
    (void)state;
    plant("odd bits@0");
    const outcome *ran = ON("all", "--save-outputs", "saved");
    assert_exit(ran, EXIT_WRONG);
    assert_column(ran, "status", "pass pass pass");
    assert_standings(ran, "wrong ok ok");
    assert_contains(ran->out, "device 0: other bits");
    assert_contains(json_member(row_at(ran, 2), "output_files")->child->valuestring, "-device2-");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_number_picks_that_card_alone),
        cmocka_unit_test(numbers_count_among_the_cards_already_visible),
        cmocka_unit_test(a_card_that_is_not_there_never_becomes_another),
        cmocka_unit_test(a_slow_card_sets_the_exit_code_only_past_a_given_limit),
        cmocka_unit_test(other_bits_within_the_bound_are_wrong_too),
    };
    return planted_cards_main(argc, argv, tests, COUNT_OF(tests));
}
