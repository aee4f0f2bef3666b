/* Devices and modules: what is refused, and how it is said. */
#include "fixture.h"

#include <stdlib.h>
#include <unistd.h>

static warp_status try_compile(warp_device *device, warp_source source) {
    warp_module *module = NULL;
    warp_status status = warp_module_compile(device, &source, &module);
    assert_true((module != NULL) == (status == WARP_OK));
    warp_module_destroy(module);
    return status;
}

static void absent_devices_say_why(void **state) {
    (void)state;
    warp_device *device = NULL;
    assert_status(warp_device_open(WARP_CPU, 1, &device), WARP_NO_DEVICE, "no cpu device 1");
    assert_string_equal(warp_status_meaning(WARP_NO_DEVICE), "no such device");
    assert_status(warp_device_open(WARP_CPU, -1, &device), WARP_NO_DEVICE, "no cpu device -1");
    assert_status(warp_device_open(WARP_BACKEND_END, 0, &device), WARP_INVALID_ARGUMENT, "backend");
    assert_status(warp_device_open_target("sm_9", &device), WARP_INVALID_ARGUMENT, "gfx90a");
    setenv("WARP_CC", "cc; touch injected", 1);
    assert_status(warp_device_open(WARP_CPU, 0, &device), WARP_NO_DEVICE, "WARP_CC");
    assert_int_not_equal(access("injected", F_OK), 0);
    assert_null(device);
}

static void null_is_refused_or_ignored(void **state) {
    (void)state;
    void *memory = NULL;
    warp_module *module = NULL;
    assert_status(warp_device_open(WARP_CPU, 0, NULL), WARP_INVALID_ARGUMENT, "device");
    assert_status(warp_alloc(NULL, 1, &memory), WARP_INVALID_ARGUMENT, "warp_alloc");
    assert_status(warp_module_compile(NULL, NULL, &module), WARP_INVALID_ARGUMENT, "device");
    assert_status(warp_launch(NULL, (warp_launch_shape){1, 1, 0}, NULL, 0, NULL),
                  WARP_INVALID_ARGUMENT, "kernel");
    assert_false(warp_device_supports(NULL, WARP_FEATURE_LAUNCH));
    warp_device_close(NULL);
    warp_module_destroy(NULL);
    warp_event_destroy(NULL);
    warp_graph_destroy(NULL);
}

static void errors_name_the_file_and_line(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_CPU);
    warp_source source = {
        {"main.c", "#include \"ops/bad.h\""}, &(warp_file){"ops/bad.h", "\n\n@"}, 1};
    assert_status(try_compile(device, source), WARP_COMPILE_FAILED, "ops/bad.h:3:");
    source = (warp_source){.main = {"main.c", "void absent(void); void f(void) { absent(); }"}};
    assert_status(try_compile(device, source), WARP_COMPILE_FAILED, "absent");
    warp_device_close(device);
}

static void file_names_stay_in_their_folder(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_CPU);
    const char *const names[] = {"", "../up.h", "a/../../up.h", "/root.h", "a/", "q\".h", "n\n.h"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_status(
            try_compile(device, (warp_source){{"a.c", ""}, &(warp_file){names[i], ""}, 1}),
            WARP_INVALID_ARGUMENT, "relative path");
    const warp_file twins[] = {{"a.h", "int a;"}, {"a.h", "int a;"}, {"a.h", "int b;"}};
    assert_ok(try_compile(device, (warp_source){{"-o x.c", "#include \"a.h\""}, twins, 2}));
    assert_status(try_compile(device, (warp_source){{"a.c", ""}, twins, 3}), WARP_INVALID_ARGUMENT,
                  "two source files are named a.h");
    warp_device_close(device);
}

static void kernels_come_from_their_own_module(void **state) {
    (void)state;
    program built = program_on(open_device(WARP_CPU),
                               "double exp(double); void entry(double **p) { **p = exp(**p); }");
    warp_kernel *again = NULL;
    assert_ok(warp_module_kernel(built.module, "entry", &again));
    assert_ptr_equal(again, built.kernel);
    assert_status(warp_module_kernel(built.module, "exp", &again), WARP_INVALID_ARGUMENT, "exp");
    assert_null(again);

    program other = program_on(open_device(WARP_CPU), "void entry(double **p) { **p += 2; }");
    double value = 0, *params = &value;
    assert_ok(
        warp_launch(built.kernel, (warp_launch_shape){1, 1, 0}, &params, sizeof params, NULL));
    assert_ok(
        warp_launch(other.kernel, (warp_launch_shape){1, 1, 0}, &params, sizeof params, NULL));
    assert_true(value == 3);
    program_close(other);
    program_close(built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(absent_devices_say_why),
        sandboxed_test(null_is_refused_or_ignored),
        sandboxed_test(errors_name_the_file_and_line),
        sandboxed_test(file_names_stay_in_their_folder),
        sandboxed_test(kernels_come_from_their_own_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
