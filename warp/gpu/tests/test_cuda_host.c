/* The cuda module's host code, on the second of two mock cards while the caller stays on the first.
 */
#include "fixture.h"
#include "mock_cudart.h"

static program built;

static int open_second_card(void **state) {
    (void)state;
    mock = (mock_state){.working_device = 1, .cluster_blocks = 16};
    warp_device *device = NULL;
    assert_ok(warp_device_open(WARP_CUDA, 1, &device));
    built = program_on(device, "extern \"C\" __global__ void entry(int) {}");
    return 0;
}

static int check_nothing_is_left_behind(void **state) {
    (void)state;
    program_close(built);
    assert_int_equal(mock.current_device, 0);
    assert_int_equal(mock.live_objects, 0);
    assert_int_equal(mock.last_error, cudaSuccess);
    return 0;
}

static void describes_the_card_and_kernel(void **state) {
    (void)state;
    const warp_device_info *info = warp_device_describe(built.device);
    assert_string_equal(info->target, "sm_90");
    assert_string_equal(info->pci_bus_id, "FFFF:01:00.0");
    assert_int_equal(info->clock_khz, 1980001);
    assert_true(warp_device_supports(built.device, WARP_FEATURE_CLUSTERS));
    warp_kernel_resources resources = warp_kernel_describe(built.kernel);
    assert_true(resources.registers == 24 && resources.static_shared_bytes == 400 &&
                resources.spill_bytes == 8);
    warp_launch_shape shape = {0};
    assert_ok(
        warp_kernel_best_shape(built.kernel, &(warp_launch_limits){.shared_bytes = 99000}, &shape));
    assert_true(shape.threads == 512 && shape.blocks == 3 * 131);
}

static void launches_on_the_callers_stream_up_to_the_limits(void **state) {
    const int argument = 42;
    warp_launch_shape shape = {32, 512, (227 << 10) - 400};
    assert_ok(warp_launch(built.kernel, shape, &argument, sizeof argument, state));
    assert_true(mock.launch.blocks == 32 && mock.launch.threads == 512);
    assert_int_equal(mock.launch.shared_bytes, shape.shared_bytes);
    assert_int_equal(mock.launch.first_argument, 42);
    assert_ptr_equal(mock.launch.stream, state);
    const warp_launch_shape excessive[] = {
        {1U << 31, 1, 0}, {1, 513, 0}, {1, 1, shape.shared_bytes + 1}};
    for (size_t i = 0; i < 3; i++)
        assert_status(warp_launch(built.kernel, excessive[i], &argument, sizeof argument, NULL),
                      WARP_INVALID_ARGUMENT, "past the limits");
}

static void copies_are_complete_on_return(void **state) {
    (void)state;
    void *memory = NULL;
    char text[4] = "";
    assert_ok(warp_alloc(built.device, 4, &memory));
    assert_ok(warp_upload(built.device, memory, "abc", 4));
    assert_int_equal(mock.unfinished_copies, 0);
    assert_ok(warp_fill(built.device, memory, 'x', 2));
    assert_int_equal(mock.unfinished_copies, 0);
    assert_ok(warp_download(built.device, text, memory, 4));
    assert_string_equal(text, "xxc");
    warp_free(built.device, memory);
}

static void captures_the_callers_stream(void **state) {
    warp_graph *graph = NULL;
    assert_ok(warp_capture_begin(built.device, state));
    assert_ok(warp_capture_end(built.device, state, &graph));
    assert_ok(warp_graph_launch(graph, state));
    assert_int_equal(mock.graph_launches, 1);
    assert_ptr_equal(mock.launch.stream, state);
    warp_graph_destroy(graph);
}

static void errors_keep_their_kind(void **state) {
    (void)state;
    void *memory = NULL;
    warp_kernel *kernel = NULL;
    assert_status(warp_alloc(built.device, (size_t)1 << 40, &memory), WARP_OUT_OF_MEMORY,
                  "1099511627776 bytes");
    assert_status(warp_module_kernel(built.module, "absent", &kernel), WARP_INVALID_ARGUMENT,
                  "absent");
    mock.next_error = cudaErrorIllegalAddress;
    assert_status(warp_stream_wait(built.device, NULL), WARP_KERNEL_FAULT, "illegal memory access");
    mock.next_error = cudaErrorDevicesUnavailable;
    warp_device *busy = NULL;
    assert_status(warp_device_open(WARP_CUDA, 1, &busy), WARP_SYSTEM_ERROR, "opening the device");
}

#define mocked(test) \
    cmocka_unit_test_setup_teardown(test, open_second_card, check_nothing_is_left_behind)

int main(void) {
    /* The module is built with this test, but a bundle may run where CUDA is absent. */
    warp_device *target = NULL;
    warp_status status = warp_device_open_target("sm_90", &target);
    warp_device_close(target);
    if (status == WARP_NO_DEVICE) {
        print_message("%s\n", warp_error_message());
        return 77;
    }
    const struct CMUnitTest tests[] = {
        mocked(describes_the_card_and_kernel),
        mocked(launches_on_the_callers_stream_up_to_the_limits),
        mocked(copies_are_complete_on_return),
        mocked(captures_the_callers_stream),
        mocked(errors_keep_their_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
