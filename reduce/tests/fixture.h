/* Devices, problems and buffers for the library's tests. */
#ifndef REDUCE_TESTS_FIXTURE_H
#define REDUCE_TESTS_FIXTURE_H

#include <assert_status.h>
#include <reduce.h>

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline warp_device *open_device(warp_backend backend) {
    warp_device *device;
    assert_ok(warp_device_open(backend, 0, &device));
    return device;
}

/* A group's set-up and tear-down, whose state is the cpu device. */
static inline int open_cpu(void **state) {
    *state = open_device(WARP_CPU);
    return 0;
}

static inline int close_cpu(void **state) {
    warp_device_close(*state);
    return 0;
}

/* Runs `check` on the first device of each backend that has one. */
static inline void on_every_backend(void (*check)(warp_device *device)) {
    for (warp_backend backend = 0; backend < WARP_BACKEND_END; backend++) {
        if (warp_device_count(backend) == 0)
            continue;
        warp_device *device = open_device(backend);
        check(device);
        warp_device_close(device);
    }
}

static inline reduce_problem matrix_problem(reduce_op op, warp_dtype dtype, int64_t rows,
                                            int64_t columns, uint32_t axes) {
    return (reduce_problem){.ops = {op},
                            .op_count = 1,
                            .dtype = dtype,
                            .rank = 2,
                            .shape = {rows, columns},
                            .axes = axes};
}

static inline reduce_plan *make_plan(warp_device *device, reduce_problem problem,
                                     reduce_options options) {
    reduce_plan *plan;
    assert_ok(reduce_plan_create(device, &problem, &options, &plan));
    return plan;
}

static inline bool is_tuned(warp_device *device, reduce_problem problem, reduce_options options) {
    reduce_plan *plan = make_plan(device, problem, options);
    const reduce_plan_info *info = reduce_plan_describe(plan);
    bool tuned = info->tuned;
    assert_int_equal(strstr(info->description, "; tuned") != NULL, tuned);
    reduce_plan_destroy(plan);
    return tuned;
}

static inline void *device_copy(warp_device *device, const void *host, size_t bytes) {
    void *memory;
    assert_ok(warp_alloc(device, bytes, &memory));
    assert_ok(warp_upload(device, memory, host, bytes));
    return memory;
}

/* Small whole numbers with no short period; the caller frees them. */
static inline int32_t *test_integers(size_t count) {
    int32_t *values = malloc(count * sizeof *values);
    assert_non_null(values);
    for (size_t i = 0; i < count; i++)
        values[i] = (int32_t)(i * 2654435761U % 2003) - 1001;
    return values;
}

#endif
