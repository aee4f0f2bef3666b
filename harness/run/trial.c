#include "run/trial.h"

#include "run/float_mode.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <warp_emulator.h>

/* Below this, what stays in a cache unwritten could lift a row above the memory's bandwidth. */
enum { LARGE_CACHE_MULTIPLE = 4, MIN_LARGE_BYTES = 64 << 20 };

typedef struct trial trial;

typedef struct seat {
    trial *owner;
    const entrant *who;
    series *timed; /* NULL unless it was */
} seat;

/* The arrays have an item for each entrant. */
struct trial {
    testbed *bed;
    const bench_case *bench;
    workbench *work;
    size_t count;
    seat *seats;
    subject *guarded;
    verdict *verdicts;
    warp_status *statuses;
    series *timings;
    char *loss; /* how the device was lost, once it is */
};

static warp_status check_device(const trial *run) {
    return run->loss ? warp_fail(WARP_KERNEL_FAULT, "%s", run->loss) : WARP_OK;
}

/* Tidies up after a turn and passes on its status, having found out whether it lost the device. */
static warp_status after_turn(trial *run, warp_status status) {
    float_mode_reset();
    if (status == WARP_OK || run->loss)
        return status;
    char *message = text_copy(warp_error_message());
    if (testbed_health(run->bed) != WARP_OK)
        run->loss = text_copy(message);
    warp_fail(status, "%s", message);
    free(message);
    return status;
}

/* Once the device is lost no turn is announced, so that the blame stays where it belongs. */
static void begin_turn(void *context) {
    const seat *place = context;
    if (place->who->on_turn && !place->owner->loss)
        place->who->on_turn(place->who->context);
}

static warp_status execute_on_segments(void *context, const void *input, void *const *outputs,
                                       warp_stream stream) {
    const seat *place = context;
    return place->who->execute_segments(place->who->callee.context, input,
                                        workbench_offsets(place->owner->work), outputs, stream);
}

static subject callee_of(seat *place) {
    subject callee = place->who->callee;
    if (place->owner->bench->problem.segmented && place->who->execute_segments) {
        callee.execute = execute_on_segments;
        callee.context = place;
    }
    return callee;
}

static warp_status execute_guarded(void *context, const void *input, void *const *outputs,
                                   warp_stream stream) {
    seat *place = context;
    const subject callee = callee_of(place);
    WARP_TRY(check_device(place->owner));
    begin_turn(place);
    return after_turn(place->owner, callee.execute(callee.context, input, outputs, stream));
}

/* Follows each call, so that a fault is known to be this entrant's. */
static warp_status wait_guarded(void *context, warp_stream stream) {
    trial *run = ((seat *)context)->owner;
    return after_turn(run, warp_stream_wait(testbed_device(run->bed), stream));
}

static void disqualify(trial *run, size_t index, warp_status status, const char *message) {
    run->statuses[index] = status;
    run->verdicts[index].passed = false;
    snprintf(run->verdicts[index].reason, sizeof run->verdicts[index].reason, "%s", message);
}

static bool is_passing(const trial *run, size_t index) {
    return run->statuses[index] == WARP_OK && run->verdicts[index].passed;
}

static warp_status save_outputs(trial *run, size_t index) {
    const entrant *who = run->seats[index].who;
    if (!who->output_paths)
        return WARP_OK;
    WARP_TRY(workbench_save_outputs(run->work, &run->guarded[index], who->output_paths));
    cJSON_AddItemToObject(who->row, "output_files",
                          cJSON_CreateStringArray(who->output_paths, run->bench->problem.op_count));
    return WARP_OK;
}

static warp_status count_one_execution(trial *run, size_t index) {
    warp_device *device = testbed_device(run->bed);
    if (!warp_device_supports(device, WARP_FEATURE_COUNTERS))
        return WARP_OK;
    WARP_TRY(warp_emulator_take_counters(device, &(warp_counters){0}));
    WARP_TRY(execute_guarded(&run->seats[index], workbench_input(run->work),
                             workbench_outputs(run->work), testbed_stream(run->bed)));
    WARP_TRY(wait_guarded(&run->seats[index], testbed_stream(run->bed)));
    return row_add_counters(run->seats[index].who->row, device);
}

/* A wrong answer is saved and counted too: that helps to find its cause. */
static void record_own_data(trial *run) {
    for (size_t i = 0; i < run->count; i++) {
        if (run->statuses[i] != WARP_OK)
            continue;
        row_add_verdict(run->seats[i].who->row, &run->verdicts[i]);
        warp_status status = save_outputs(run, i);
        if (status == WARP_OK)
            status = count_one_execution(run, i);
        if (status != WARP_OK && run->verdicts[i].passed)
            disqualify(run, i, status, warp_error_message());
    }
}

static workload describe_workload(const trial *run) {
    const bench_case *bench = run->bench;
    const reduce_problem_info *info = &bench->info;
    int64_t element_bytes = (int64_t)warp_dtype_bytes(bench->problem.dtype);
    workload load = {.input = workbench_input(run->work),
                     .outputs = workbench_outputs(run->work),
                     .cold_cache = bench->cold_cache};
    load.ranges[load.range_count++] =
        (memory_range){(const char *)load.input + info->lowest_offset * element_bytes,
                       (size_t)((info->highest_offset - info->lowest_offset + 1) * element_bytes)};
    for (int op = 0; op < bench->problem.op_count; op++)
        load.ranges[load.range_count++] =
            (memory_range){load.outputs[op], (size_t)info->result_counts[op] *
                                                 warp_dtype_bytes(info->result_dtypes[op])};
    if (bench->problem.segmented)
        load.ranges[load.range_count++] = (memory_range){
            workbench_offsets(run->work), (size_t)(info->output_count + 1) * sizeof(int64_t)};
    return load;
}

static void after_timed_turns(trial *run) {
    float_mode_reset();
    for (size_t i = 0; i < run->count; i++) {
        const series *timed = run->seats[i].timed;
        if (timed && timed->status != WARP_OK && run->statuses[i] == WARP_OK) {
            disqualify(run, i, timed->status, timed->failure);
            after_turn(run, warp_fail(timed->status, "%s", timed->failure));
        }
    }
}

/* The sampler goes on to the next subject after a failure; this looks at the device in between. */
static void begin_timed_turn(void *context) {
    after_timed_turns(((seat *)context)->owner);
    begin_turn(context);
}

static void time_the_passing(trial *run) {
    run->timings = allocate(run->count, sizeof *run->timings);
    size_t timed_count = 0;
    for (size_t i = 0; i < run->count; i++) {
        if (!is_passing(run, i))
            continue;
        seat *place = &run->seats[i];
        place->timed = &run->timings[timed_count++];
        place->timed->callee = callee_of(place);
        if (place->who->timed_execute)
            place->timed->callee.execute = place->who->timed_execute;
        place->timed->on_turn = begin_timed_turn;
        place->timed->context = place;
    }
    const workload load = describe_workload(run);
    testbed_time(run->bed, &load, run->timings, timed_count);
    after_timed_turns(run);
}

static warp_status examine(trial *run) {
    WARP_TRY(workbench_create(testbed_device(run->bed), testbed_stream(run->bed), run->bench,
                              &run->work));
    WARP_TRY(
        check_before_timing(run->work, run->guarded, run->count, run->verdicts, run->statuses));
    record_own_data(run);
    WARP_TRY(check_device(run));
    if (testbed_is_timed(run->bed))
        time_the_passing(run);
    WARP_TRY(check_device(run));
    return check_after_timing(run->work, run->guarded, run->count, run->verdicts, run->statuses);
}

/* A truth value, or a NaN in the input, may be found without reading the rest. */
static bool shows_bandwidth(const trial *run, const verdict *checked) {
    const reduce_problem *problem = &run->bench->problem;
    bool reads_all = false;
    for (int op = 0; op < problem->op_count; op++)
        reads_all = reads_all || (problem->ops[op] != REDUCE_ANY && problem->ops[op] != REDUCE_ALL);
    size_t cache_bytes = warp_device_describe(testbed_device(run->bed))->cache_bytes;
    return reads_all && checked->nonfinite_inputs == 0 && run->bench->cold_cache &&
           case_traffic_bytes(run->bench) >=
               MAX(LARGE_CACHE_MULTIPLE * cache_bytes, MIN_LARGE_BYTES);
}

static warp_status conclude(const trial *run, size_t index) {
    const seat *place = &run->seats[index];
    const verdict *checked = &run->verdicts[index];
    const bench_case *bench = place->who->bench ? place->who->bench : run->bench;
    cJSON *row = place->who->row;
    if (run->statuses[index] != WARP_OK)
        return testbed_conclude_failure(run->bed, bench, row, run->statuses[index],
                                        checked->reason);
    row_conclude(row, bench, checked->passed ? ROW_PASS : ROW_FAIL, checked->reason);
    if (!checked->passed || !place->timed)
        return WARP_OK;
    double median_ns = row_add_time(row, place->timed);
    if (median_ns > 0)
        cJSON_AddNumberToObject(row, "gb_per_s",
                                (double)case_traffic_bytes(run->bench) / median_ns);
    if (shows_bandwidth(run, checked))
        cJSON_AddTrueToObject(row, "large_cold");
    return WARP_OK;
}

static warp_status examine_and_conclude(trial *run) {
    warp_status status = examine(run);
    WARP_TRY(check_device(run));
    /* The check's own failure leaves open every verdict but a failure already found. */
    for (size_t i = 0; status != WARP_OK && i < run->count; i++)
        if (is_passing(run, i) || !run->verdicts[i].reason[0])
            disqualify(run, i, status, warp_error_message());
    for (size_t i = 0; i < run->count; i++)
        WARP_TRY(conclude(run, i));
    return WARP_OK;
}

warp_status trial_run(testbed *bed, const bench_case *bench, const entrant *entrants,
                      size_t count) {
    trial run = {.bed = bed,
                 .bench = bench,
                 .count = count,
                 .seats = allocate(count, sizeof(seat)),
                 .guarded = allocate(count, sizeof(subject)),
                 .verdicts = allocate(count, sizeof(verdict)),
                 .statuses = allocate(count, sizeof(warp_status))};
    for (size_t i = 0; i < count; i++) {
        run.seats[i] = (seat){.owner = &run, .who = &entrants[i]};
        run.guarded[i] = entrants[i].callee;
        run.guarded[i].execute = execute_guarded;
        run.guarded[i].wait = wait_guarded;
        run.guarded[i].context = &run.seats[i];
    }
    warp_status status = examine_and_conclude(&run);
    if (status == WARP_OK)
        workbench_destroy(run.work);
    for (size_t i = 0; run.timings && i < count; i++)
        free(run.timings[i].failure);
    free(run.timings);
    free(run.statuses);
    free(run.verdicts);
    free(run.guarded);
    free(run.seats);
    free(run.loss);
    return status;
}
