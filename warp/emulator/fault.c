#include "fault.h"

#include "fiber.h"
#include "source_lines.h"

#include <stdarg.h>
#include <stdio.h>

static _Noreturn void abandon_launch(warp_status status) {
    running.launch->fault.status = status;
    if (running.thread)
        fiber_leave_for_scheduler();
    longjmp(running.launch->abandon, 1);
}

void fault_lanes(const gpu_warp *warp, warp_mask lanes, const instruction *other,
                 const char *format, ...) {
    fault_report *fault = &running.launch->fault;
    *fault = (fault_report){.warp = warp, .lanes = lanes, .other = other};
    if (warp)
        fault->at = warp->lanes[lowest_lane(lanes)].at;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    abandon_launch(WARP_KERNEL_FAULT);
}

void *or_out_of_memory(void *memory) {
    if (!memory)
        abandon_launch(WARP_OUT_OF_MEMORY);
    return memory;
}

lane_list list_lanes(warp_mask lanes) {
    lane_list list;
    char *end = list.text + sprintf(list.text, lanes & (lanes - 1) ? "lanes" : "lane");
    const char *separator = " ";
    FOR_EACH_LANE(lane, lanes) {
        bool starts_run = !(lanes << 1 & lane_bit(lane)), ends_run = !(lanes >> 1 & lane_bit(lane));
        if (starts_run || ends_run)
            end += sprintf(end, "%s%u", starts_run ? separator : "-", (unsigned)lane);
        separator = ", ";
    }
    return list;
}

warp_status fault_explain(const gpu_launch *launch) {
    const fault_report *fault = &launch->fault;
    if (fault->status == WARP_OUT_OF_MEMORY)
        return out_of_host_memory();
    const instruction definition = {.frames = {(const char *)launch->code->run + 1}};
    source_place place = source_place_of(launch, fault->at ? fault->at : &definition);
    source_place other = fault->other ? source_place_of(launch, fault->other) : (source_place){""};
    char culprits[sizeof(lane_list) + 64] = "";
    if (fault->warp)
        snprintf(culprits, sizeof culprits, ", block %u, warp %u, %s", fault->warp->block->index,
                 fault->warp->lanes->index / launch->lanes, list_lanes(fault->lanes).text);
    return warp_fail(WARP_KERNEL_FAULT, "kernel %s, %s%s: %s%s%s", launch->kernel->name, place.text,
                     culprits, fault->text, fault->other ? " at " : "", other.text);
}
