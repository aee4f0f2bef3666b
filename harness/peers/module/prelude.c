/* Writes the types and constants that the files of an instance are compiled with. */
#include "peers/module/module.h"
#include "support/memory.h"

#include <stdio.h>

/* Past these, a launch for each row is not worth trying. */
enum { FEW_ROWS = 64, LONG_ROW = 1 << 16 };
/* Leaves room for the libraries to step a tile past the end in 32 bits. */
static const int64_t NARROW_INDEX_LIMIT = INT32_MAX - (1 << 26);

static void print_constant(FILE *out, const char *name, int value) {
    fprintf(out, "constexpr int %s = %d;\n", name, value);
}

static void print_layout(FILE *out, const peer_layout *layout, bool segmented) {
    bool one_row = layout->rows == 1 && !segmented;
    bool few_rows = layout->rows <= FEW_ROWS && layout->length >= LONG_ROW && !segmented;
    bool contiguous = layout->reduced.rank == 1 && layout->reduced.strides[0] == 1;
    bool gapless = layout->kept.rank == 1 && layout->kept.strides[0] == layout->length;
    print_constant(out, "KEPT_RANK", layout->kept.rank);
    print_constant(out, "REDUCED_RANK", layout->reduced.rank);
    print_constant(out, "ONE_ROW", one_row);
    print_constant(out, "SEGMENTED", segmented);
    print_constant(out, "FEW_ROWS", one_row || few_rows);
    print_constant(out, "CONTIGUOUS_ROWS", contiguous);
    print_constant(out, "DENSE", contiguous && (one_row || segmented || gapless));
}

char *prelude_of(const reduce_problem *problem, const reduce_problem_info *info,
                 const peer_layout *layout) {
    char *text = NULL;
    size_t bytes;
    FILE *out = or_exit(open_memstream(&text, &bytes));
    int64_t elements = layout->length * (problem->segmented ? 1 : layout->rows);
    bool narrow = elements < NARROW_INDEX_LIMIT && layout->rows < NARROW_INDEX_LIMIT &&
                  info->highest_offset - info->lowest_offset < NARROW_INDEX_LIMIT;
    fprintf(out, "#include \"platform.hpp\"\nusing Element = %s;\nusing Index = %s;\n",
            warp_dtype_name(problem->dtype), narrow ? "u32" : "u64");
    print_constant(out, "NEEDS_INDEX", needs_index(problem));
    print_constant(out, "REPRODUCIBLE", problem->reproducible);
    print_layout(out, layout, problem->segmented);
    fputs("#define PEER_OUTPUTS Outputs<", out);
    for (int i = 0; i < problem->op_count; i++)
        fprintf(out, "%sOutput<%d, op::%s<%s>, %s>", i ? ", " : "", i,
                reduce_op_name(problem->ops[i]), warp_dtype_name(info->acc_dtypes[i]),
                warp_dtype_name(info->result_dtypes[i]));
    fputs(">\n", out);
    fclose(out);
    return or_exit(text);
}
