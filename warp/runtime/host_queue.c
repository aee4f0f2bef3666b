#include "host_queue.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct recorded_launch {
    struct recorded_launch *next;
    const warp_kernel *kernel;
    warp_launch_shape shape;
    size_t params_bytes;
    max_align_t params[];
} recorded_launch;

typedef struct host_stream {
    recorded_launch *first;
    recorded_launch **end; /* NULL unless it is being captured */
} host_stream;

typedef struct host_event {
    bool recorded;
    struct timespec time;
} host_event;

static warp_status copy(warp_device *device, void *to, const void *from, size_t bytes) {
    (void)device;
    memmove(to, from, bytes);
    return WARP_OK;
}

static warp_status fill(warp_device *device, void *memory, uint8_t value, size_t bytes) {
    (void)device;
    memset(memory, value, bytes);
    return WARP_OK;
}

static void release(warp_device *device, void *object) {
    (void)device;
    free(object);
}

static warp_status stream_create(warp_device *device, warp_stream *stream) {
    (void)device;
    *stream = calloc(1, sizeof(host_stream));
    return *stream ? WARP_OK : out_of_host_memory();
}

static warp_status device_wait(warp_device *device) {
    (void)device;
    return WARP_OK;
}

static warp_status stream_wait(warp_device *device, warp_stream stream) {
    (void)stream;
    return device_wait(device);
}

static warp_status event_create(warp_device *device, void **event) {
    (void)device;
    *event = calloc(1, sizeof(host_event));
    return *event ? WARP_OK : out_of_host_memory();
}

static warp_status event_record(warp_device *device, void *handle, warp_stream stream) {
    (void)device, (void)stream;
    host_event *event = handle;
    event->recorded = true;
    clock_gettime(CLOCK_MONOTONIC, &event->time);
    return WARP_OK;
}

static warp_status event_elapsed_ns(warp_device *device, void *first, void *second, double *ns) {
    (void)device;
    const host_event *start = first, *stop = second;
    if (!start->recorded || !stop->recorded)
        return warp_fail(WARP_INVALID_ARGUMENT, "an event was never recorded");
    *ns = 1e9 * (double)(stop->time.tv_sec - start->time.tv_sec) +
          (double)(stop->time.tv_nsec - start->time.tv_nsec);
    return WARP_OK;
}

static warp_status capture_begin(warp_device *device, warp_stream handle) {
    (void)device;
    host_stream *stream = handle;
    if (stream->end)
        return warp_fail(WARP_INVALID_ARGUMENT, "the stream is already being captured");
    stream->end = &stream->first;
    return WARP_OK;
}

static warp_status capture_end(warp_device *device, warp_stream handle, void **graph) {
    (void)device;
    host_stream *stream = handle;
    *graph = stream->first;
    *stream = (host_stream){0};
    return WARP_OK;
}

static warp_status graph_launch(warp_device *device, void *graph, warp_stream stream) {
    for (const recorded_launch *launch = graph; launch; launch = launch->next)
        WARP_TRY(device->calls->launch(launch->kernel, launch->shape, launch->params,
                                       launch->params_bytes, stream));
    return WARP_OK;
}

static void graph_destroy(warp_device *device, void *graph) {
    (void)device;
    for (recorded_launch *launch = graph, *next = NULL; launch; launch = next) {
        next = launch->next;
        free(launch);
    }
}

warp_status host_stream_launch(const warp_kernel *kernel, warp_launch_shape shape,
                               const void *params, size_t params_bytes, warp_stream stream) {
    host_stream *captured = stream;
    if (!captured->end)
        return kernel->module->device->calls->launch(kernel, shape, params, params_bytes, stream);
    recorded_launch *launch = malloc(sizeof *launch + params_bytes);
    if (!launch)
        return out_of_host_memory();
    *launch = (recorded_launch){.kernel = kernel, .shape = shape, .params_bytes = params_bytes};
    if (params_bytes)
        memcpy(launch->params, params, params_bytes);
    *captured->end = launch;
    captured->end = &launch->next;
    return WARP_OK;
}

const queue_calls host_queue = {
    .upload = copy,
    .download = copy,
    .fill = fill,
    .stream_create = stream_create,
    .stream_destroy = release,
    .stream_wait = stream_wait,
    .device_wait = device_wait,
    .event_create = event_create,
    .event_destroy = release,
    .event_record = event_record,
    .event_elapsed_ns = event_elapsed_ns,
    .capture_begin = capture_begin,
    .capture_end = capture_end,
    .graph_launch = graph_launch,
    .graph_destroy = graph_destroy,
};
