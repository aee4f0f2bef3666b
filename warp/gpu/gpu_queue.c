/* Copies, streams, events and graphs on a GPU. */
#include "gpu.h"

/* A fill, or a copy from pageable memory, may return before the device has the bytes. */
static vendor_error then_wait(vendor_error error) {
    return error ? error : vendor.stream_wait(NULL);
}

static warp_status upload(warp_device *device, void *memory, const void *host, size_t bytes) {
    return ON_DEVICE(device, "uploading",
                     then_wait(vendor.copy(memory, host, bytes, vendor.to_device)));
}

static warp_status download(warp_device *device, void *host, const void *memory, size_t bytes) {
    return ON_DEVICE(device, "downloading", vendor.copy(host, memory, bytes, vendor.to_host));
}

static warp_status fill(warp_device *device, void *memory, uint8_t value, size_t bytes) {
    return ON_DEVICE(device, "filling", then_wait(vendor.fill(memory, value, bytes)));
}

static warp_status stream_create(warp_device *device, warp_stream *stream) {
    vendor_stream made = NULL;
    WARP_TRY(ON_DEVICE(device, "creating a stream", vendor.stream_create(&made)));
    *stream = made;
    return WARP_OK;
}

static void stream_destroy(warp_device *device, warp_stream stream) {
    ON_DEVICE(device, "destroying a stream", vendor.stream_destroy(stream));
}

static warp_status stream_wait(warp_device *device, warp_stream stream) {
    return ON_DEVICE(device, "waiting for a stream", vendor.stream_wait(stream));
}

static warp_status device_wait(warp_device *device) {
    return ON_DEVICE(device, "waiting for the device", vendor.device_wait());
}

static warp_status event_create(warp_device *device, void **event) {
    vendor_event made = NULL;
    WARP_TRY(ON_DEVICE(device, "creating an event", vendor.event_create(&made)));
    *event = made;
    return WARP_OK;
}

static void event_destroy(warp_device *device, void *event) {
    ON_DEVICE(device, "destroying an event", vendor.event_destroy(event));
}

static warp_status event_record(warp_device *device, void *event, warp_stream stream) {
    return ON_DEVICE(device, "recording an event", vendor.event_record(event, stream));
}

static warp_status event_elapsed_ns(warp_device *device, void *start, void *stop, double *ns) {
    float ms = 0;
    WARP_TRY(ON_DEVICE(device, "waiting for an event", vendor.event_wait(stop)));
    WARP_TRY(ON_DEVICE(device, "reading events", vendor.event_elapsed_ms(&ms, start, stop)));
    *ns = 1e6 * ms;
    return WARP_OK;
}

static warp_status capture_begin(warp_device *device, warp_stream stream) {
    return ON_DEVICE(device, "beginning a capture",
                     vendor.capture_begin(stream, vendor.thread_local_capture));
}

static vendor_error finish_graph(vendor_stream stream, vendor_graph *graph) {
    vendor_recording recording = NULL;
    vendor_error error = vendor.capture_end(stream, &recording);
    if (error)
        return error;
    error = vendor.graph_create(graph, recording, 0);
    (void)vendor.recording_destroy(recording);
    return error;
}

static warp_status capture_end(warp_device *device, warp_stream stream, void **graph) {
    vendor_graph made = NULL;
    WARP_TRY(ON_DEVICE(device, "ending a capture", finish_graph(stream, &made)));
    *graph = made;
    return WARP_OK;
}

static warp_status graph_launch(warp_device *device, void *graph, warp_stream stream) {
    return ON_DEVICE(device, "launching a graph", vendor.graph_launch(graph, stream));
}

static void graph_destroy(warp_device *device, void *graph) {
    ON_DEVICE(device, "destroying a graph", vendor.graph_destroy(graph));
}

const queue_calls gpu_queue = {
    .upload = upload,
    .download = download,
    .fill = fill,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_wait = stream_wait,
    .device_wait = device_wait,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .event_elapsed_ns = event_elapsed_ns,
    .capture_begin = capture_begin,
    .capture_end = capture_end,
    .graph_launch = graph_launch,
    .graph_destroy = graph_destroy,
};
