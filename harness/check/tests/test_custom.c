/* Ops of a user's, which are their own reference. */
#include "fixture.h"

#include "data/element.h"

/* `cubes` adds up cubes; with MEAN it divides by their number. */
static const char CUBES[] =
    "#include \"values/total.h\"\n"
    "#define cubes_FIELDS(FIELD, op) FIELD(op, total_lanes, sum)\n"
    "STATE(cubes);\n"
    "FUNCTION cubes_state cubes_identity(void) {\n"
    "    cubes_state none = {SPLAT(total_lanes, IDENTITY)};\n"
    "    return none;\n"
    "}\n"
    "FUNCTION cubes_state cubes_absorb(cubes_state state, tile elements) {\n"
    "    for (int j = 0; j < elements.count; j++) {\n"
    "        total_lanes x = total_of(elements.at[j]);\n"
    "        state.sum += x * x * x;\n"
    "    }\n"
    "    return state;\n"
    "}\n"
    "FUNCTION cubes_state cubes_merge(cubes_state a, cubes_state b) {\n"
    "    a.sum = MERGED;\n"
    "    return a;\n"
    "}\n"
    "FUNCTION total_result cubes_finish(cubes_state state, counts reduced) {\n"
    "    return total_finish(state.sum / SPLAT(total_lanes, MEAN ? reduced.elements : 1));\n"
    "}\n";

typedef struct variant {
    int identity;
    const char *merged;
    bool mean;
} variant;

static const variant SUM = {0, "a.sum + b.sum", false}, MEAN = {0, "a.sum + b.sum", true};

static char *source_of(variant op) {
    return text_format("#define IDENTITY %d\n#define MERGED %s\n#define MEAN %d\n%s", op.identity,
                       op.merged, op.mean, CUBES);
}

/* The same on the host, for dense rows. */
typedef struct host_cubes {
    const bench_case *bench;
    bool mean;
    int64_t odd_one; /* this element counts... */
    int times;       /* ...so many times */
} host_cubes;

static warp_status add_cubes(void *context, const void *input, void *const *outputs,
                             warp_stream stream) {
    (void)stream;
    const host_cubes *job = context;
    const bench_case *bench = job->bench;
    const element_format *format = format_of(bench->problem.dtype);
    const element_format *result = format_of(bench->info.result_dtypes[0]);
    const int64_t length = bench->info.reduced_count;
    for (int64_t row = 0; row < bench->info.output_count; row++) {
        number sum = 0;
        for (int64_t i = row * length; i < (row + 1) * length; i++) {
            number x = double_of_element(format, element_load(input, i, format->bytes));
            sum += x * x * x * (i == job->odd_one ? job->times : 1);
        }
        element_store(outputs[0], row, result->bytes,
                      number_to_element(job->mean ? sum / length : sum, result->dtype));
    }
    return WARP_OK;
}

enum { RIGHT, LOSES_ONE, DOUBLES_ONE, SUBJECT_COUNT };

/* The config's sum becomes the variant. */
static void check_cubes(warp_device *cpu, variant op, const char *config,
                        verdict verdicts[SUBJECT_COUNT]) {
    char *source = source_of(op);
    case_list *list = load_cases(config);
    bench_case *bench = list->cases;
    bench->problem.ops[0] = REDUCE_CUSTOM;
    bench->problem.custom_ops[0] = &(reduce_custom_op){"cubes", source, REDUCE_SUM, "cubes.h"};
    int64_t third = bench->info.reduced_count / 3;
    host_cubes jobs[] = {
        {bench, op.mean, third, 1}, {bench, op.mean, third, 0}, {bench, op.mean, third, 2}};
    subject subjects[SUBJECT_COUNT];
    for (int i = 0; i < SUBJECT_COUNT; i++)
        subjects[i] = (subject){add_cubes, .context = &jobs[i]};
    check_subjects(cpu, bench, subjects, SUBJECT_COUNT, verdicts);
    case_list_free(list);
    free(source);
}

static void assert_only_the_right_one_passes(warp_device *cpu, variant op, const char *config) {
    verdict verdicts[SUBJECT_COUNT];
    check_cubes(cpu, op, config, verdicts);
    assert_string_equal(verdicts[RIGHT].reason, "");
    assert_contains(verdicts[LOSES_ONE].reason, "cubes[0] is");
    assert_contains(verdicts[DOUBLES_ONE].reason, "cubes_merge and cubes_absorb in cubes.h");
}

/* The bound of a float sum of this length is several elements wide. Threads share the rows. */
static void whole_numbers_show_one_element_in_a_long_row(void **cpu) {
    assert_only_the_right_one_passes(
        *cpu, SUM, "{'op': 'sum', 'shape': [3, 700001], 'axes': [1], 'data': 'cancelling'}");
}

static void an_op_that_always_rounds_is_held_to_a_bound(void **cpu) {
    assert_only_the_right_one_passes(*cpu, MEAN, "{'op': 'sum', 'shape': [3001], 'data': 'wide'}");
}

static void expect_is_an_independent_answer(void **cpu) {
    verdict verdicts[SUBJECT_COUNT];
#define TWOS "{'op': 'sum', 'shape': [3001], 'data': {'values': [2]}, 'expect': "
    check_cubes(*cpu, MEAN, TWOS "[8]}", verdicts);
    assert_true(verdicts[RIGHT].passed);
    check_cubes(*cpu, MEAN, TWOS "[8.01]}", verdicts);
    assert_contains(verdicts[RIGHT].reason, "\"expect\" says 8.01");
}

/* The plan divides by each row's own length, as the reference does for plain rows. */
static void segments_are_held_to_plain_rows(void **cpu) {
    char *source = source_of(MEAN);
    case_list *list = load_cases("{'op': 'sum', 'shape': [900], 'strides': [-2], 'offset': 1800, "
                                 "'segments': {'rows': 99, 'lengths': 'skewed', 'empty': 0.2}}");
    reduce_problem *problem = &list->cases->problem;
    problem->ops[0] = REDUCE_CUSTOM;
    problem->custom_ops[0] = &(reduce_custom_op){"cubes", source, REDUCE_SUM, "cubes.h"};
    reduce_plan *plan;
    assert_ok(reduce_plan_create(*cpu, problem, NULL, &plan));
    const verdict outcome = check_plan(*cpu, list->cases, plan);
    assert_string_equal(outcome.reason, "");
    reduce_plan_destroy(plan);
    case_list_free(list);
    free(source);
}

/* Even where no subject and no reference merges anything. */
static void a_broken_contract_is_named(void **cpu) {
    const char *config = "{'op': 'sum', 'dtype': 'i8', 'shape': [5]}";
    verdict verdicts[SUBJECT_COUNT];
    check_cubes(*cpu, (variant){0, "a.sum | b.sum", false}, config, verdicts);
    assert_contains(verdicts[RIGHT].reason, "cubes.h: cubes_merge is wrong");
    check_cubes(*cpu, (variant){1, "a.sum + b.sum", false}, config, verdicts);
    assert_contains(verdicts[RIGHT].reason, "cubes.h: cubes_identity or cubes_merge is wrong");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_show_one_element_in_a_long_row),
        cmocka_unit_test(an_op_that_always_rounds_is_held_to_a_bound),
        cmocka_unit_test(expect_is_an_independent_answer),
        cmocka_unit_test(segments_are_held_to_plain_rows),
        cmocka_unit_test(a_broken_contract_is_named),
    };
    return cmocka_run_group_tests(tests, open_cpu, close_device);
}
