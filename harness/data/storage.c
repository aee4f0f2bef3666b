#include "data/storage.h"

#include "data/pattern.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static span within_storage(const bench_case *bench, span piece) {
    return (span){greater(piece.begin, 0), lesser(piece.end, bench->storage_count)};
}

static void write_values(const bench_case *bench, span piece, void *storage) {
    const element_format *format = format_of(bench->problem.dtype);
    const number_list *values = &bench->data->values;
    int64_t count = piece.end - piece.begin, period = lesser(count, (int64_t)values->count);
    if (count <= 0)
        return;
    char *start = (char *)storage + piece.begin * format->bytes;
    for (int64_t i = 0; i < period; i++) {
        number value = values->items[(size_t)(piece.begin + i) % values->count];
        element_store(start, i, format->bytes, number_to_element(value, format->dtype));
    }
    repeat_bytes(start, (size_t)(period * format->bytes), (size_t)(count * format->bytes));
}

static void write_patches(const bench_case *bench, void *storage) {
    const element_format *format = format_of(bench->problem.dtype);
    for (size_t i = 0; i < bench->data->patch_count; i++) {
        const data_patch *patch = &bench->data->patches[i];
        element_store(storage, patch->index, format->bytes,
                      number_to_element(patch->value, format->dtype));
    }
}

static bool read_elements(int file, const npy_header *header, span part, void *elements) {
    int64_t width = format_of(header->dtype)->bytes, bytes = (part.end - part.begin) * width;
    return bytes <= 0 || pread(file, elements, (size_t)bytes,
                               header->data_offset_bytes + part.begin * width) == bytes;
}

static bool read_piece(int file, const bench_case *bench, span piece, void *storage) {
    const npy_header *header = &bench->data->file;
    const element_format *from = format_of(header->dtype), *to = format_of(bench->problem.dtype);
    if (from == to && !header->big_endian)
        return read_elements(file, header, piece, (char *)storage + piece.begin * to->bytes);
    element_bits batch[TILE_ELEMENTS] = {0};
    for (int64_t begin = piece.begin; begin < piece.end; begin += TILE_ELEMENTS) {
        span part = {begin, lesser(begin + TILE_ELEMENTS, piece.end)};
        if (!read_elements(file, header, part, batch))
            return false;
        for (int64_t i = part.begin; i < part.end; i++) {
            element_bits bits = element_load(batch, i - begin, from->bytes);
            if (header->big_endian)
                bits = __builtin_bswap64(bits) >> (64 - 8 * from->bytes);
            element_store(storage, i, to->bytes,
                          from == to ? bits : element_convert(bits, from->dtype, to->dtype));
        }
    }
    return true;
}

static warp_status read_file_pieces(const bench_case *bench, span_list pieces, void *storage) {
    const char *path = bench->data->path;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return warp_fail(WARP_SYSTEM_ERROR, "%s: %s", path, strerror(errno));
    bool whole = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : whole) if (pieces.count > 1)
    for (size_t i = 0; i < pieces.count; i++)
        whole = whole && read_piece(file, bench, within_storage(bench, pieces.items[i]), storage);
    close(file);
    return whole ? WARP_OK : warp_fail(WARP_SYSTEM_ERROR, "%s: cannot read all of it", path);
}

warp_status storage_write(const bench_case *bench, span_list pieces, void *storage) {
    if (bench->data->kind == DATA_FILE)
        return read_file_pieces(bench, pieces, storage);
    if (bench->data->kind != DATA_VALUES) {
        distribution_write(bench, storage);
        return WARP_OK;
    }
#pragma omp parallel for schedule(dynamic) if (pieces.count > 1)
    for (size_t i = 0; i < pieces.count; i++)
        write_values(bench, within_storage(bench, pieces.items[i]), storage);
    write_patches(bench, storage);
    return WARP_OK;
}

typedef struct surveyor {
    const void *storage;
    nonfinite_survey found;
} surveyor;

static void survey_tile(tile *view, void *context) {
    surveyor *job = context;
    int64_t count = 0, first = INT64_MAX;
    int width = view->columns.count;
    tile_load(view, job->storage);
    const element_format format = *view->matrix->format;
    for (int i = 0; i < view->rows.count * width; i++) {
        if (element_is_finite(&format, view->bits[i]))
            continue;
        count++;
        first = lesser(first, edge_offset(&view->rows, i / width) +
                                  edge_offset(&view->columns, i % width));
    }
    if (count == 0)
        return;
#pragma omp critical(survey)
    {
        job->found.first = job->found.count ? lesser(job->found.first, first) : first;
        job->found.count += count;
    }
}

nonfinite_survey storage_survey(const bench_case *bench, const void *storage) {
    surveyor job = {storage, {.first = -1}};
    layout matrix = layout_without_repeats(bench);
    if (is_float(matrix.format))
        layout_visit(&matrix, true, survey_tile, &job);
    return job.found;
}
