#include "prelude.h"

#include "arithmetic.h"
#include "ops.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

extern const warp_file reduce_kernel_files[];
extern const size_t reduce_kernel_files_count;

/* Below this, a count and a stride over it fit 31 bits. */
static const int64_t NARROW_COUNT_LIMIT = INT64_C(1) << 30;

static void define(FILE *text, const char *name, int64_t value) {
    fprintf(text, "#define %s %" PRId64 "\n", name, value);
}

/* `bool` is a macro or a keyword in a kernel, so it cannot be pasted into names. */
static const char *token_of(warp_dtype dtype) {
    return dtype == WARP_BOOL ? "truth" : warp_dtype_name(dtype);
}

static void write_dtypes(FILE *text, const reduce_problem *problem) {
    define(text, "KIND_FLOAT", WARP_KIND_FLOAT);
    define(text, "KIND_SIGNED", WARP_KIND_SIGNED);
    define(text, "KIND_UNSIGNED", WARP_KIND_UNSIGNED);
    define(text, "KIND_BOOL", WARP_KIND_BOOL);
    for (warp_dtype dtype = WARP_F16; dtype < WARP_DTYPE_END; dtype++)
        fprintf(text, "#define %1$s_ID %2$d\n#define %1$s_KIND %3$d\n#define %1$s_BYTES %4$zu\n",
                token_of(dtype), (int)dtype, (int)warp_dtype_kind_of(dtype),
                warp_dtype_bytes(dtype));

    reduce_problem unconverted = {.dtype = problem->dtype};
    const struct {
        const char *role;
        warp_dtype dtype;
    } roles[] = {
        {"ELEMENT", problem->dtype},
        {"ELEMENT_RESULT", op_result_dtype(FAMILY_EXTREMUM, problem)},
        {"TOTAL", op_accumulator(FAMILY_TOTAL, problem)},
        {"TOTAL_RESULT", op_result_dtype(FAMILY_TOTAL, problem)},
        {"REAL", op_accumulator(FAMILY_STATISTIC, problem)},
        {"REAL_RESULT", op_result_dtype(FAMILY_STATISTIC, problem)},
        {"MAGNITUDE", op_result_dtype(FAMILY_MAGNITUDE, &unconverted)},
        {"MAGNITUDE_RESULT", op_result_dtype(FAMILY_MAGNITUDE, problem)},
    };
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        fprintf(text, "#define %s %s\n", roles[i].role, token_of(roles[i].dtype));
}

static void write_constants(FILE *text, const job *work, const recipe *chosen, bool gpu) {
    const layout *shape = &work->shape;
    const constants *sizes = &chosen->sizes;
    define(text, "KEPT_RANK", shape->kept.rank);
    define(text, "REDUCED_RANK", shape->reduced.rank);
    define(text, "PARAMS_AXES", shape->kept.rank + shape->reduced.rank);
    define(text, "INDEX_BYTES", work->index_bytes);
    define(text, "WIDE_COUNTS",
           larger(larger(shape->kept.count, work->problem.segment_count), shape->reduced.count) >
               NARROW_COUNT_LIMIT);
    define(text, "ORDERED", work->ordered);
    define(text, "ROUNDS", work->rounds);
    define(text, "UNROLL", sizes->unroll);
    define(text, "LEVELS", chosen->levels);
    define(text, "LENGTH", chosen->length);
    define(text, "FOLDED", chosen->fold > 1);
    define(text, "SPLIT", chosen->split);
    for (int i = 0; i < chosen->define_count; i++)
        define(text, chosen->defines[i].name, chosen->defines[i].value);
    if (gpu) {
        define(text, "BLOCK", sizes->block);
        define(text, "LINE", sizes->line);
        define(text, "GROUP", chosen->row_threads);
        define(text, "ALIGNED_LINES", chosen->aligned_lines);
        define(text, "DIRECT", chosen->direct);
        define(text, "PACK", chosen->pack);
        define(text, "CLUSTER", chosen->cluster);
    } else {
        define(text, "VECTOR_BYTES", work->hardware->vector_bytes);
        define(text, "LANES", sizes->line);
        define(text, "PREFETCHES", chosen->prefetches);
        define(text, "STREAMS", chosen->streams);
        define(text, "PACKED",
               chosen->length == shape->reduced.count && layout_has_dense_rows(shape));
        define(text, "CONTIGUOUS", innermost(&shape->reduced)->stride == 1);
    }
}

static void write_ops(FILE *text, const reduce_problem *problem) {
    fputs("#define OPS(X)", text);
    for (int i = 0; i < problem->op_count; i++) {
        warp_dtype result = op_result_dtype(op_traits_of(problem->ops[i])->family, problem);
        fprintf(text, " X(%s, %d, %zu)", reduce_op_name(problem->ops[i]), i,
                warp_dtype_bytes(result));
    }
    fputs("\n#include \"contract.h\"\n", text);
    for (int i = 0; i < problem->op_count; i++)
        fprintf(text, "#include \"ops/%s.h\"\n", reduce_op_name(problem->ops[i]));
}

static warp_status out_of_memory(void) {
    return warp_fail(WARP_OUT_OF_MEMORY, "no memory for a kernel's prelude");
}

warp_status prelude_compile(warp_device *device, const job *work, const recipe *chosen,
                            warp_module **module) {
    bool gpu = warp_device_supports(device, WARP_FEATURE_WARPS);
    const char *family = gpu ? "gpu" : "cpu";
    char *prelude = NULL;
    size_t prelude_bytes;
    FILE *text = open_memstream(&prelude, &prelude_bytes);
    if (!text)
        return out_of_memory();
    write_dtypes(text, &work->problem);
    write_constants(text, work, chosen, gpu);
    fprintf(text, "#include \"lanes/%s.h\"\n", family);
    write_ops(text, &work->problem);
    fprintf(text, "#include \"%s/%s.h\"\n", family, chosen->walk);
    /* The host sizes scratch by this estimate. */
    fprintf(text, "typedef char state_fits[sizeof(state) <= %" PRId64 " ? 1 : -1];\n",
            work->state_capacity_bytes * (gpu ? 1 : chosen->sizes.line));

    bool written = !ferror(text);
    written &= fclose(text) == 0 && prelude;
    warp_source source = {{"prelude.c", prelude}, reduce_kernel_files, reduce_kernel_files_count};
    warp_status status = written ? warp_module_compile(device, &source, module) : out_of_memory();
    free(prelude);
    return status;
}
