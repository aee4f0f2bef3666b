#include "check/workbench.h"

#include "data/random.h"
#include "data/segments.h"
#include "support/memory.h"
#include "support/units.h"

#include <stdlib.h>
#include <unistd.h>

enum { LEAST_ORACLE_BYTES = 1 << 20 };

static double offsets_bytes(const bench_case *bench) {
    return bench->segments ? (double)(bench->problem.segment_count + 1) * sizeof(int64_t) : 0;
}

static double bytes_needed(const bench_case *bench) {
    double bytes = (double)bench->storage_count * (double)warp_dtype_bytes(bench->problem.dtype);
    for (int op = 0; op < bench->problem.op_count; op++)
        bytes += (double)bench->info.result_counts[op] *
                 (double)warp_dtype_bytes(bench->info.result_dtypes[op]);
    return bytes + offsets_bytes(bench);
}

static double bytes_for_the_host_alone(const bench_case *bench) {
    double bytes = offsets_bytes(bench);
    for (int op = 0; op < bench->problem.op_count; op++)
        bytes += bench->problem.ops[op] == REDUCE_CUSTOM ? custom_oracle_bytes(bench) : 0;
    return bytes;
}

static warp_status check_room(double needed, const char *holder, double bytes) {
    if (needed <= bytes)
        return WARP_OK;
    return warp_fail(WARP_OUT_OF_MEMORY, "the case needs %s of memory, and the %s has %s",
                     format_bytes(needed).text, holder, format_bytes(bytes).text);
}

static warp_status create_buffers(workbench *work) {
    const bench_case *bench = work->bench;
    /* An emulator stops at any access outside an allocation, even a read whose value is unused,
     * which a guard would hide. */
    bool guarded = !warp_device_supports(work->device, WARP_FEATURE_COUNTERS);
    WARP_TRY(buffer_create(work->device, bench->problem.dtype,
                           greater(bench->storage_count, bench->offset), guarded,
                           storage_spans(bench, GUARD_ELEMENTS), &work->input));
    for (int op = 0; op < bench->problem.op_count; op++) {
        WARP_TRY(buffer_create_dense(work->device, bench->info.result_dtypes[op],
                                     bench->info.result_counts[op], true, &work->outputs[op]));
        work->device_outputs[op] = work->outputs[op].on_device;
        work->host_outputs[op] = work->outputs[op].on_host;
    }
    if (!bench->segments)
        return WARP_OK;
    return buffer_create_dense(work->device, WARP_I64, bench->problem.segment_count + 1, guarded,
                               &work->offsets);
}

static void list_segments(workbench *work) {
    work->cuts = allocate((size_t)work->original->problem.segment_count + 1, sizeof *work->cuts);
    work->listed_segments = (segments_spec){.offsets = work->cuts};
    work->listed = *work->original;
    work->listed.segments = &work->listed_segments;
    work->bench = &work->listed;
    workbench_cut(work, false);
}

void workbench_cut(workbench *work, bool others) {
    (others ? segments_write_others : segments_write)(work->original, work->cuts);
}

warp_status workbench_create(warp_device *device, warp_stream stream, const bench_case *bench,
                             workbench **result) {
    double needed = bytes_needed(bench);
    WARP_TRY(check_room(needed, "device", (double)warp_device_describe(device)->memory_bytes));
    WARP_TRY(check_room(needed + bytes_for_the_host_alone(bench), "host",
                        (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)));
    workbench *work = allocate(1, sizeof *work);
    *work = (workbench){.device = device, .stream = stream, .bench = bench, .original = bench};
    if (bench->segments)
        list_segments(work);
    warp_status status = create_buffers(work);
    for (int op = 0; status == WARP_OK && op < bench->problem.op_count; op++)
        if (bench->problem.ops[op] == REDUCE_CUSTOM)
            status = custom_oracle_create(work->bench, op, &work->customs[op]);
    if (status != WARP_OK) {
        workbench_destroy(work);
        return status;
    }
    work->answers = oracle_create(work->bench, (size_t)fmax(needed / 5, LEAST_ORACLE_BYTES));
    *result = work;
    return WARP_OK;
}

void workbench_destroy(workbench *work) {
    if (!work)
        return;
    buffer_destroy(&work->input);
    buffer_destroy(&work->offsets);
    for (int op = 0; op < work->bench->problem.op_count; op++) {
        buffer_destroy(&work->outputs[op]);
        custom_oracle_destroy(work->customs[op]);
    }
    stream_kit_destroy(work->kit);
    oracle_destroy(&work->answers);
    free(work->right_hashes);
    free(work->broken_law);
    free(work->cuts);
    free(work);
}

const void *workbench_input(const workbench *work) {
    return work->input.on_device + work->bench->offset * work->input.format->bytes;
}

void *const *workbench_outputs(const workbench *work) {
    return work->device_outputs;
}

const int64_t *workbench_offsets(const workbench *work) {
    return (const int64_t *)work->offsets.on_device;
}

/* Every element in use that the case does not read. */
static void fill_padding(const workbench *work, element_bits padding) {
    const bench_case *bench = work->bench;
    layout matrix = layout_without_repeats(bench);
    span all = buffer_with_guards(&work->input);
    span read = {bench->offset + bench->info.lowest_offset,
                 bench->offset + bench->info.highest_offset + 1};
    if (matrix.overlaps || read.end - read.begin != layout_position_count(&matrix)) {
        buffer_fill(&work->input, all, padding);
        return;
    }
    buffer_fill(&work->input, (span){all.begin, read.begin}, padding);
    buffer_fill(&work->input, (span){read.end, all.end}, padding);
}

static uint64_t input_checksum(const workbench *work) {
    const buffer *input = &work->input, *offsets = &work->offsets;
    return buffer_hash(input, buffer_with_guards(input)) +
           random_at(buffer_hash(offsets, buffer_with_guards(offsets)), 0);
}

/* An offset that is read from a guard leads just outside the input, to the input's own guard. */
static warp_status install_offsets(const workbench *work) {
    const buffer *offsets = &work->offsets;
    span all = buffer_with_guards(offsets);
    buffer_fill(offsets, (span){all.begin, 0}, (element_bits)-1);
    buffer_fill(offsets, (span){offsets->count, all.end},
                (element_bits)work->bench->problem.shape[0] + 1);
    memcpy(offsets->on_host, work->cuts, (size_t)offsets->count * sizeof *work->cuts);
    return buffer_upload(offsets, all);
}

warp_status workbench_read(workbench *work, const probe *design) {
    oracle_read(&work->answers, work->input.on_host);
    for (int op = 0; op < work->bench->problem.op_count; op++)
        if (work->customs[op] && !(design && design->unusual))
            WARP_TRY(custom_oracle_read(work->customs[op], work->input.on_host, design != NULL));
    return WARP_OK;
}

warp_status workbench_refine_bounds(workbench *work) {
    for (int op = 0; op < work->bench->problem.op_count; op++)
        if (work->customs[op])
            WARP_TRY(custom_oracle_refine(work->customs[op]));
    return WARP_OK;
}

warp_status workbench_install(workbench *work, const probe *design) {
    const buffer *input = &work->input;
    fill_padding(work, design ? design->padding : poison_of(input->format));
    if (design)
        pattern_write(work->bench, design->fill, design, input->on_host);
    else
        WARP_TRY(storage_write(work->bench, input->pieces, input->on_host));
    if (work->cuts)
        WARP_TRY(install_offsets(work));
    work->input_checksum = input_checksum(work);
    WARP_TRY(workbench_read(work, design));
    if (!design) /* its bound is reported */
        WARP_TRY(workbench_refine_bounds(work));
    return buffer_upload(input, buffer_with_guards(input));
}

warp_status workbench_input_is_intact(workbench *work, bool *intact) {
    WARP_TRY(buffer_download(&work->input));
    WARP_TRY(buffer_download(&work->offsets));
    *intact = input_checksum(work) == work->input_checksum;
    return WARP_OK;
}

uint64_t workbench_input_hash(const workbench *work) {
    const buffer *input = &work->input, *offsets = &work->offsets;
    uint64_t hash = buffer_hash(input, (span){0, input->count});
    return work->cuts ? random_at(hash, 0) + buffer_hash(offsets, (span){0, offsets->count}) : hash;
}

warp_file check_kernel_file(const char *name) {
    extern const warp_file check_kernel_files[];
    const warp_file *file = check_kernel_files;
    while (strcmp(file->name, name) != 0)
        file++;
    return *file;
}
