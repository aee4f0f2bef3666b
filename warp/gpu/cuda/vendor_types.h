#ifndef WARP_VENDOR_TYPES_H
#define WARP_VENDOR_TYPES_H

#include <cuda_runtime_api.h>
#include <nvrtc.h>

typedef cudaError_t vendor_error;
typedef enum cudaMemcpyKind vendor_copy_kind;
typedef cudaStream_t vendor_stream;
typedef cudaEvent_t vendor_event;
typedef enum cudaStreamCaptureMode vendor_capture_mode;
typedef cudaGraph_t vendor_recording;
typedef cudaGraphExec_t vendor_graph;
typedef cudaLibrary_t vendor_module;
typedef cudaKernel_t vendor_kernel;

typedef nvrtcResult vendor_compile_error;
typedef nvrtcProgram vendor_program;
typedef const char *const *vendor_strings;

#endif
