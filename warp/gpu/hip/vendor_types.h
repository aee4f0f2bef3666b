#ifndef WARP_VENDOR_TYPES_H
#define WARP_VENDOR_TYPES_H

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

typedef hipError_t vendor_error;
typedef hipMemcpyKind vendor_copy_kind;
typedef hipStream_t vendor_stream;
typedef hipEvent_t vendor_event;
typedef hipStreamCaptureMode vendor_capture_mode;
typedef hipGraph_t vendor_recording;
typedef hipGraphExec_t vendor_graph;
typedef hipModule_t vendor_module;
typedef hipFunction_t vendor_kernel;

typedef hiprtcResult vendor_compile_error;
typedef hiprtcProgram vendor_program;
typedef const char **vendor_strings;

#endif
