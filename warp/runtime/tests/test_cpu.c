/* The cpu backend's threads and arithmetic. */
#include "cgroup.h"
#include "cpu_isa.h"
#include "fixture.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { BLOCKS = 1000, THREADS = 4 };

typedef struct tally {
    int calls[BLOCKS];
    int busy[THREADS];
    int faults;
    unsigned threads;
} tally;

static const char tally_kernel[] =
    "struct tally { int calls[1000], busy[4], faults; unsigned threads; };\n"
    "void entry(struct tally *const *p, unsigned block, unsigned worker) {\n"
    "    struct tally *t = *p;\n"
    "    if (worker >= t->threads || __sync_fetch_and_add(&t->busy[worker], 1))\n"
    "        __sync_fetch_and_add(&t->faults, 1);\n"
    "    __sync_fetch_and_add(&t->calls[block], 1);\n"
    "    __sync_fetch_and_sub(&t->busy[worker], 1);\n"
    "}";

static program on_four_threads(const char *text) {
    setenv("WARP_CPU_THREADS", "4", 1);
    return program_on(open_device(WARP_CPU), text);
}

static warp_status launch_on(const warp_kernel *kernel, uint32_t blocks, uint32_t threads,
                             void *data) {
    return warp_launch(kernel, (warp_launch_shape){blocks, threads, 0}, &data, sizeof data, NULL);
}

static bool runs_each_block_once(const warp_kernel *kernel, uint32_t blocks, uint32_t threads) {
    tally counts = {.threads = threads < THREADS ? threads : THREADS};
    bool right = launch_on(kernel, blocks, threads, &counts) == WARP_OK && counts.faults == 0;
    for (uint32_t block = 0; block < BLOCKS; block++)
        right &= counts.calls[block] == (block < blocks);
    return right;
}

static void *try_shapes(void *kernel) {
    const uint32_t block_counts[] = {1, 2, 3, 4, 5, BLOCKS};
    for (size_t i = 0; i < sizeof block_counts / sizeof *block_counts; i++)
        for (uint32_t threads = 1; threads <= THREADS + 1; threads++)
            if (!runs_each_block_once(kernel, block_counts[i], threads))
                return NULL;
    return kernel;
}

static void concurrent_launches_run_each_block_once(void **state) {
    (void)state;
    program built = on_four_threads(tally_kernel);
    pthread_t others[2];
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&others[i], NULL, try_shapes, built.kernel), 0);
    assert_non_null(try_shapes(built.kernel));
    for (size_t i = 0; i < 2; i++) {
        void *right = NULL;
        pthread_join(others[i], &right);
        assert_non_null(right);
    }
    program_close(built);
}

static void idle_threads_go_to_sleep(void **state) {
    (void)state;
    program built = program_on(open_device(WARP_CPU), tally_kernel);
    assert_true(runs_each_block_once(built.kernel, BLOCKS, THREADS));
    /* Sooner or later, a tenth of a second must pass in which the process uses next to nothing. */
    bool quiet = false;
    for (int attempt = 0; attempt < 100 && !quiet; attempt++) {
        clock_t before = clock();
        usleep(100000);
        quiet = clock() - before < CLOCKS_PER_SEC / 500;
    }
    assert_true(quiet);
    program_close(built);
}

static void workers_are_bound_apart_and_the_caller_is_not(void **state) {
    (void)state;
    cpu_set_t before, after, shared, seen[2];
    sched_getaffinity(0, sizeof before, &before);
    unsetenv("WARP_CPU_THREADS");
    program built = program_on(open_device(WARP_CPU),
                               "#define _GNU_SOURCE\n#include <sched.h>\n"
                               "void entry(cpu_set_t **sets, unsigned block, unsigned worker) {\n"
                               "    sched_getaffinity(0, sizeof **sets, *sets + worker);\n}");
    bool has_two = warp_device_describe(built.device)->processors > 1 && !getenv("OMP_PROC_BIND");
    assert_ok(launch_on(built.kernel, 2, 2, seen));
    program_close(built);
    sched_getaffinity(0, sizeof after, &after);
    assert_true(CPU_EQUAL(&before, &after) && CPU_EQUAL(&before, &seen[0]));
    if (!has_two)
        skip();
    CPU_AND(&shared, &seen[1], &before);
    assert_true(CPU_EQUAL(&shared, &seen[1]) && CPU_COUNT(&seen[1]) < CPU_COUNT(&before));
}

static void an_affinity_mask_limits_the_threads(void **state) {
    (void)state;
    unsetenv("WARP_CPU_THREADS");
    pid_t child = fork();
    if (child == 0) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        warp_device *device = NULL;
        bool opened =
            !sched_setaffinity(0, sizeof one, &one) && !warp_device_open(WARP_CPU, 0, &device);
        _exit(opened && warp_device_describe(device)->processors == 1 ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void a_bad_thread_count_is_refused(void **state) {
    (void)state;
    const char *const values[] = {"0", "-1", "two", "2x", "99999999999"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        warp_device *device = NULL;
        setenv("WARP_CPU_THREADS", values[i], 1);
        assert_status(warp_device_open(WARP_CPU, 0, &device), WARP_INVALID_ARGUMENT,
                      "WARP_CPU_THREADS");
    }
}

static void arithmetic_ignores_the_callers_mode_and_never_fuses(void **state) {
    (void)state;
    program built = on_four_threads("void entry(float (**rows)[3], unsigned block) {\n"
                                    "    float *x = (*rows)[block];\n"
                                    "    x[0] = x[0] * x[1] + x[2];\n}");
    /* FTZ and DAZ on x86-64, FZ on aarch64. */
    const uint64_t flush_bits = strcmp(ISA_NAME, "x86_64") == 0 ? 0x8040 : 1 << 24;
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        float rows[][3] = {
            {1 + 0x1p-12F, 1 + 0x1p-12F, -1}, {0x1p-140F, 0.5F, 0}, {1, 1, 0x1p-30F}};
        fesetround(FE_UPWARD);
        uint64_t odd_mode = float_mode() | flush_bits;
        set_float_mode(odd_mode);
        warp_status status = launch_on(built.kernel, 3, threads, rows);
        uint64_t mode_after = float_mode();
        set_float_mode(STANDARD_FLOAT_MODE);
        fesetround(FE_TONEAREST);
        assert_ok(status);
        assert_int_equal(mode_after, odd_mode);
        assert_true(rows[0][0] == 0x1p-11F && rows[1][0] == 0x1p-141F && rows[2][0] == 1);
    }
    program_close(built);
}

static void vector_bytes_match_what_the_compiler_uses(void **state) {
    (void)state;
    program built =
        program_on(open_device(WARP_CPU), "void entry(unsigned **bytes) {\n"
                                          "    **bytes = 16;\n"
                                          "#ifdef __AVX2__\n **bytes = 32;\n#endif\n"
                                          "#ifdef __AVX512BW__\n **bytes = 64;\n#endif\n}");
    uint32_t bytes = 0;
    assert_ok(launch_on(built.kernel, 1, 1, &bytes));
    assert_int_equal(bytes, warp_device_describe(built.device)->vector_bytes);
    program_close(built);
}

static void the_tightest_control_group_binds(void **state) {
    (void)state;
    cgroup_limits none = cgroup_read_limits("absent", "absent");
    assert_true(isinf(none.cpus) && isinf(none.memory_bytes));

    write_text("groups", "0::/jobs/7\n");
    write_text("v2/cpu.max", "max 100000\n");
    write_text("v2/jobs/cpu.max", "250000 100000\n");
    write_text("v2/jobs/memory.max", "max\n");
    write_text("v2/jobs/7/cpu.max", "400000 100000\n");
    write_text("v2/jobs/7/memory.max", "4096\n");
    cgroup_limits v2 = cgroup_read_limits("groups", "v2");
    assert_true(v2.cpus == 2.5 && v2.memory_bytes == 4096);

    /* In a container, the mount's root is the group that the file names. */
    write_text("groups", "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n");
    write_text("v1/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    write_text("v1/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_text("v1/memory/memory.limit_in_bytes", "8192\n");
    cgroup_limits v1 = cgroup_read_limits("groups", "v1");
    assert_true(v1.cpus == 0.5 && v1.memory_bytes == 8192);
    write_text("v1/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_true(isinf(cgroup_read_limits("groups", "v1").cpus));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(an_affinity_mask_limits_the_threads), /* forks, so before any thread */
        sandboxed_test(workers_are_bound_apart_and_the_caller_is_not),
        sandboxed_test(idle_threads_go_to_sleep),
        sandboxed_test(concurrent_launches_run_each_block_once),
        sandboxed_test(a_bad_thread_count_is_refused),
        sandboxed_test(arithmetic_ignores_the_callers_mode_and_never_fuses),
        sandboxed_test(vector_bytes_match_what_the_compiler_uses),
        sandboxed_test(the_tightest_control_group_binds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
