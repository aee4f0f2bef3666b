/* The public calls for memory, streams, events and graphs. */
#include "backend.h"
#include "require.h"

#include <stdlib.h>

struct warp_event {
    warp_device *device;
    void *handle;
};

struct warp_graph {
    warp_device *device;
    void *handle;
};

/* What a GPU forbids during a capture is refused on every backend, so that tests without a GPU see
 * it, and before the driver is called, so that the capture survives. */
static _Thread_local warp_stream captured_stream;

static warp_status check_runs(const warp_device *device, const char *call) {
    if (!device)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s needs a device", call);
    return device->queue ? WARP_OK : refuse_on_target(device);
}

static warp_status check_may_wait(const warp_device *device, const char *call) {
    if (captured_stream)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s is not allowed during a capture", call);
    return check_runs(device, call);
}

warp_status warp_alloc(warp_device *device, size_t bytes, void **memory) {
    REQUIRE(memory != NULL);
    *memory = NULL;
    WARP_TRY(check_may_wait(device, __func__));
    return device->calls->alloc(device, bytes ? bytes : 1, memory);
}

void warp_free(warp_device *device, void *memory) {
    if (device && device->queue && memory)
        device->calls->free(device, memory);
}

warp_status warp_upload(warp_device *device, void *memory, const void *host, size_t bytes) {
    WARP_TRY(check_may_wait(device, __func__));
    REQUIRE(bytes == 0 || (memory != NULL && host != NULL));
    return bytes ? device->queue->upload(device, memory, host, bytes) : WARP_OK;
}

warp_status warp_download(warp_device *device, void *host, const void *memory, size_t bytes) {
    WARP_TRY(check_may_wait(device, __func__));
    REQUIRE(bytes == 0 || (memory != NULL && host != NULL));
    return bytes ? device->queue->download(device, host, memory, bytes) : WARP_OK;
}

warp_status warp_fill(warp_device *device, void *memory, uint8_t value, size_t bytes) {
    WARP_TRY(check_may_wait(device, __func__));
    REQUIRE(bytes == 0 || memory != NULL);
    return bytes ? device->queue->fill(device, memory, value, bytes) : WARP_OK;
}

warp_status warp_stream_create(warp_device *device, warp_stream *stream) {
    REQUIRE(stream != NULL);
    *stream = NULL;
    WARP_TRY(check_runs(device, __func__));
    return device->queue->stream_create(device, stream);
}

void warp_stream_destroy(warp_device *device, warp_stream stream) {
    if (!device || !device->queue || !stream)
        return;
    if (stream == captured_stream) {
        warp_graph *abandoned = NULL;
        warp_capture_end(device, stream, &abandoned);
        warp_graph_destroy(abandoned);
    }
    device->queue->stream_destroy(device, stream);
}

warp_status warp_stream_wait(warp_device *device, warp_stream stream) {
    WARP_TRY(check_may_wait(device, __func__));
    return device->queue->stream_wait(device, stream);
}

warp_status warp_device_wait(warp_device *device) {
    WARP_TRY(check_may_wait(device, __func__));
    return device->queue->device_wait(device);
}

warp_status warp_event_create(warp_device *device, warp_event **event) {
    REQUIRE(event != NULL);
    *event = NULL;
    WARP_TRY(check_runs(device, __func__));
    void *handle = NULL;
    WARP_TRY(device->queue->event_create(device, &handle));
    *event = malloc(sizeof **event);
    if (!*event) {
        device->queue->event_destroy(device, handle);
        return out_of_host_memory();
    }
    **event = (warp_event){device, handle};
    return WARP_OK;
}

void warp_event_destroy(warp_event *event) {
    if (event)
        event->device->queue->event_destroy(event->device, event->handle);
    free(event);
}

warp_status warp_event_record(warp_event *event, warp_stream stream) {
    REQUIRE(event != NULL);
    if (stream && stream == captured_stream)
        return warp_fail(WARP_INVALID_ARGUMENT, "an event cannot be recorded into a graph");
    return event->device->queue->event_record(event->device, event->handle, stream);
}

warp_status warp_event_elapsed_ns(warp_event *start, warp_event *stop, double *elapsed_ns) {
    REQUIRE(start != NULL && stop != NULL && elapsed_ns != NULL);
    REQUIRE(start->device == stop->device);
    warp_device *device = stop->device;
    WARP_TRY(check_may_wait(device, __func__));
    return device->queue->event_elapsed_ns(device, start->handle, stop->handle, elapsed_ns);
}

warp_status warp_capture_begin(warp_device *device, warp_stream stream) {
    WARP_TRY(check_may_wait(device, __func__));
    REQUIRE(stream != NULL);
    WARP_TRY(device->queue->capture_begin(device, stream));
    captured_stream = stream;
    return WARP_OK;
}

warp_status warp_capture_end(warp_device *device, warp_stream stream, warp_graph **graph) {
    REQUIRE(graph != NULL);
    *graph = NULL;
    WARP_TRY(check_runs(device, __func__));
    if (!stream || stream != captured_stream)
        return warp_fail(WARP_INVALID_ARGUMENT, "this thread is not capturing that stream");
    captured_stream = NULL;
    void *handle = NULL;
    WARP_TRY(device->queue->capture_end(device, stream, &handle));
    *graph = malloc(sizeof **graph);
    if (!*graph) {
        device->queue->graph_destroy(device, handle);
        return out_of_host_memory();
    }
    **graph = (warp_graph){device, handle};
    return WARP_OK;
}

warp_status warp_graph_launch(warp_graph *graph, warp_stream stream) {
    REQUIRE(graph != NULL);
    if (stream && stream == captured_stream)
        return warp_fail(WARP_INVALID_ARGUMENT, "a graph cannot be launched into a graph");
    return graph->device->queue->graph_launch(graph->device, graph->handle, stream);
}

void warp_graph_destroy(warp_graph *graph) {
    if (graph)
        graph->device->queue->graph_destroy(graph->device, graph->handle);
    free(graph);
}
