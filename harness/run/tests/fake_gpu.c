#include "run/tests/fake_gpu.h"

#include <math.h>

/* From a call's return until the GPU can start on it. */
static const double delivery_ns = 4000;

fake_gpu gpu;
static double event_ns[3];

void fake_gpu_reset(const stopwatch *watch) {
    gpu = (fake_gpu){.watch = watch, .host_call_ns = 3000, .cycles_per_ns = 1.7};
}

void fake_gpu_launch(double duration_ns) {
    gpu.host_ns += gpu.host_call_ns;
    gpu.stream_free_ns = fmax(gpu.stream_free_ns, gpu.host_ns + delivery_ns) + duration_ns;
}

void fake_gpu_wait(void) {
    gpu.host_ns = fmax(gpu.host_ns, gpu.stream_free_ns) + gpu.host_call_ns;
}

static double read_ns(const memory_params *read, warp_launch_shape shape) {
    if (read->bytes >= 2 * warp_device_describe(gpu.watch->tools.device)->cache_bytes)
        gpu.input_is_cached = false;
    return (double)read->bytes / FAKE_BEST_GB_PER_S * (shape.threads == 512 ? 1 : 1.25);
}

static double *time_of(const warp_event *event) {
    return &event_ns[event == gpu.watch->held ? 0 : event == gpu.watch->start ? 1 : 2];
}

double __wrap_clock_now_ns(void) {
    return gpu.host_ns;
}

warp_status __wrap_warp_launch(const warp_kernel *kernel, warp_launch_shape shape,
                               const void *params, size_t params_bytes, warp_stream stream) {
    (void)params_bytes, (void)stream;
    if (kernel == gpu.watch->tools.hold)
        fake_gpu_launch(((const hold_params *)params)->cycles / gpu.cycles_per_ns);
    else if (kernel == gpu.watch->tools.empty)
        fake_gpu_launch(FAKE_EMPTY_KERNEL_NS);
    else
        fake_gpu_launch(read_ns(params, shape));
    return WARP_OK;
}

warp_status __wrap_warp_event_record(warp_event *event, warp_stream stream) {
    (void)stream;
    fake_gpu_launch(0);
    *time_of(event) = gpu.stream_free_ns;
    return WARP_OK;
}

warp_status __wrap_warp_event_elapsed_ns(warp_event *start, warp_event *stop, double *elapsed_ns) {
    gpu.host_ns = fmax(gpu.host_ns, *time_of(stop)) + gpu.host_call_ns;
    *elapsed_ns = *time_of(stop) - *time_of(start);
    return WARP_OK;
}

warp_status __wrap_warp_fill(warp_device *device, void *memory, uint8_t value, size_t bytes) {
    (void)device, (void)memory, (void)value, (void)bytes;
    return WARP_OK;
}
