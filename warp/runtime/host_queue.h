/* The queue of backends that run on the host. Work is done on return, an event reads the host's
 * clock, and a graph is a list of launches to repeat. */
#ifndef WARP_HOST_QUEUE_H
#define WARP_HOST_QUEUE_H

#include "backend.h"

extern const queue_calls host_queue;

/* Launches now, or records the launch if `stream`, which is not NULL, is being captured. */
warp_status host_stream_launch(const warp_kernel *kernel, warp_launch_shape shape,
                               const void *params, size_t params_bytes, warp_stream stream);

#endif
