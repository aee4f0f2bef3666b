#include "prelude.h"

#include "arithmetic.h"
#include "ops.h"
#include "problem.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UTF8_MARK "\xEF\xBB\xBF"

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

static bool on_gpu(const job *work) {
    return warp_device_supports(work->device, WARP_FEATURE_WARPS);
}

static const char *family_of(const job *work) {
    return on_gpu(work) ? "gpu" : "cpu";
}

static void write_contract(FILE *text, const job *work) {
    write_dtypes(text, &work->problem);
    define(text, "INDEX_BYTES", work->index_bytes);
    fprintf(text, "#include \"lanes/%s.h\"\n#include \"contract.h\"\n", family_of(work));
}

/* The compiler's messages then give the user's file and lines. NVRTC hands the name to its
 * assembler unescaped, so what would need an escape is replaced. */
static void write_custom_op(FILE *text, const reduce_custom_op *op) {
    fputs("#line 1 \"", text);
    for (const char *next = op->path ? op->path : op->name; *next; next++)
        fputc(*next == '"' || *next == '\\' || (unsigned char)*next < ' ' ? '_' : *next, text);
    bool marked = strncmp(op->source, UTF8_MARK, strlen(UTF8_MARK)) == 0;
    fprintf(text, "\"\n%s\n\n#line 1 \"prelude.c\"\n",
            op->source + (marked ? strlen(UTF8_MARK) : 0));
}

/* Which outputs may depend on a ragged row's length. */
static void write_length_readers(FILE *text, const reduce_problem *problem) {
    int64_t customs = 0;
    for (int i = 0; i < problem->op_count; i++)
        customs |= (int64_t)(problem->ops[i] == REDUCE_CUSTOM) << i;
    define(text, "CUSTOM_OUTPUTS", customs);
    define(text, "MEAN_OUTPUT", problem_output_of(problem, REDUCE_MEAN));
    define(text, "VAR_OUTPUT", problem_output_of(problem, REDUCE_VAR));
    define(text, "STD_OUTPUT", problem_output_of(problem, REDUCE_STD));
}

/* topk and argtopk have no state of the contract's kind, so they are left out of OPS. */
static void write_ops(FILE *text, const reduce_problem *problem) {
    int64_t position_outputs = 0;
    for (int i = 0; i < problem->op_count; i++)
        position_outputs |= (int64_t)(op_traits_at(problem, i)->family == FAMILY_INDEX) << i;
    define(text, "POSITION_OUTPUTS", position_outputs);
    if (problem->segmented)
        write_length_readers(text, problem);
    fputs("#define OPS(X)", text);
    for (int i = 0; i < problem->op_count; i++)
        if (!op_traits_at(problem, i)->selects)
            fprintf(text, " X(%s, %d, %" PRId64 ")", reduce_problem_op_name(problem, i), i,
                    op_result_bytes(problem, i));
    fputc('\n', text);
    for (int i = 0; i < problem->op_count; i++)
        if (problem->ops[i] == REDUCE_CUSTOM)
            write_custom_op(text, problem->custom_ops[i]);
        else if (!op_traits_at(problem, i)->selects)
            fprintf(text, "#include \"ops/%s.h\"\n", reduce_op_name(problem->ops[i]));
}

typedef struct draft {
    FILE *text;
    char *written;
    size_t bytes;
} draft;

static warp_status out_of_memory(void) {
    return warp_fail(WARP_OUT_OF_MEMORY, "no memory for a kernel's prelude");
}

static warp_status open_draft(draft *prelude) {
    *prelude = (draft){0};
    prelude->text = open_memstream(&prelude->written, &prelude->bytes);
    errno = 0; /* which alone tells that the stream could not grow */
    return prelude->text ? WARP_OK : out_of_memory();
}

/* Closes the draft. */
static warp_status compile_draft(const job *work, draft *prelude, const char *name,
                                 warp_module **module) {
    bool whole = errno != ENOMEM;
    whole &= fclose(prelude->text) == 0 && prelude->written;
    warp_source source = {{name, prelude->written}, reduce_kernel_files, reduce_kernel_files_count};
    warp_status status =
        whole ? warp_module_compile(work->device, &source, module) : out_of_memory();
    free(prelude->written);
    return status;
}

warp_status prelude_compile(const job *work, const recipe *chosen, warp_module **module) {
    draft prelude;
    WARP_TRY(open_draft(&prelude));
    write_constants(prelude.text, work, chosen, on_gpu(work));
    write_contract(prelude.text, work);
    write_ops(prelude.text, &work->problem);
    fprintf(prelude.text, "#include \"%s/%s.h\"\n", family_of(work), chosen->walk);
    /* The host sizes scratch by this estimate. */
    if (work->state_capacity_bytes)
        fprintf(prelude.text, "typedef char state_fits[sizeof(state) <= %" PRId64 " ? 1 : -1];\n",
                work->state_capacity_bytes * (on_gpu(work) ? 1 : chosen->sizes.line));
    return compile_draft(work, &prelude, "prelude.c", module);
}

warp_status prelude_compile_probe(const job *work, int index, warp_module **module) {
    const reduce_custom_op *op = work->problem.custom_ops[index];
    draft prelude;
    WARP_TRY(open_draft(&prelude));
    define(prelude.text, "PARAMS_AXES", 1);
    if (!on_gpu(work)) {
        define(prelude.text, "VECTOR_BYTES", work->hardware->vector_bytes);
        define(prelude.text, "LANES", 1);
    }
    write_contract(prelude.text, work);
    write_custom_op(prelude.text, op);
    define(prelude.text, "PROBED_RESULT_BYTES", op_result_bytes(&work->problem, index));
    fprintf(prelude.text, "#define PROBED(part) %s_##part\n#include \"op_probe.h\"\n", op->name);
    char name[REDUCE_MAX_OP_NAME_BYTES + sizeof "op "];
    snprintf(name, sizeof name, "op %s", op->name);
    return compile_draft(work, &prelude, name, module);
}
