#include "run/own/prelude.h"

#include "support/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const warp_file own_kernel_files[];
extern const size_t own_kernel_files_count;

typedef struct macro_name {
    char text[CONFIG_MAX_NAME_BYTES + 1];
} macro_name;

static macro_name in_capitals(const char *name) {
    macro_name capitals = {""};
    for (size_t i = 0; name[i] && i < CONFIG_MAX_NAME_BYTES; i++)
        capitals.text[i] = (char)toupper((unsigned char)name[i]);
    return capitals;
}

static bool is_in_name(char letter) {
    return letter == '_' || isalnum((unsigned char)letter);
}

static bool mentions(const char *source, const char *name) {
    for (const char *at = source; (at = strstr(at, name)); at++)
        if ((at == source || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)]))
            return true;
    return false;
}

warp_status prelude_check(const bench_case *bench) {
    const user_kernel *kernel = bench->kernel;
    if (!mentions(kernel->source, "plan_kernel"))
        return warp_fail(WARP_COMPILE_FAILED,
                         "%s must define plan_kernel, under #ifdef PLANNING, to say how it is "
                         "launched",
                         kernel->path);
    for (size_t i = 0; i < bench->constant_count; i++) {
        macro_name macro = in_capitals(bench->constants[i].name);
        if (!mentions(kernel->source, macro.text))
            return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s has no constant %s", kernel->path,
                             macro.text);
    }
    return WARP_OK;
}

static void write_types(FILE *text, const bench_case *bench) {
    fprintf(text, "typedef warp_%s element;\n", warp_dtype_name(bench->problem.dtype));
    fprintf(text, "typedef warp_%s accumulator;\n", warp_dtype_name(bench->info.acc_dtypes[0]));
    fprintf(text, "typedef warp_%s result;\n", warp_dtype_name(bench->info.result_dtypes[0]));
    fprintf(text, "#define DTYPE_%s 1\n", in_capitals(warp_dtype_name(bench->problem.dtype)).text);
    for (int op = 0; op < bench->problem.op_count; op++) {
        const char *name = reduce_problem_op_name(&bench->problem, op);
        fprintf(text, "#define OP_%s %d\ntypedef warp_%s %s_result;\n", in_capitals(name).text, op,
                warp_dtype_name(bench->info.result_dtypes[op]), name);
    }
}

static bool is_half(warp_dtype dtype) {
    return dtype == WARP_F16 || dtype == WARP_BF16;
}

/* Halves are structs, which no cast converts. */
static void write_conversion(FILE *text, const char *name, warp_dtype from, warp_dtype to) {
    const char *from_name = warp_dtype_name(from), *to_name = warp_dtype_name(to);
    fprintf(text, "WARP_FUNCTION warp_%s %s(warp_%s x) { return ", to_name, name, from_name);
    fprintf(text, is_half(to) ? "warp_f32_to_%s(" : "(warp_%s)(", to_name);
    if (is_half(from))
        fprintf(text, "warp_%s_to_f32", from_name);
    fputs("(x)); }\n", text);
}

/* So that the compiler's errors and the emulators' faults name the user's own file and line. */
static void write_line_directive(FILE *text, const char *path) {
    fputs("#line 1 \"", text);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fprintf(text, iscntrl(*at) || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    fputs("\"\n", text);
}

/* The constants come last, so that their names cannot disturb a header. */
static void write_file(FILE *text, const bench_case *bench) {
    for (size_t i = 0; i < bench->constant_count; i++)
        fprintf(text, "#define %s %" PRId64 "\n", in_capitals(bench->constants[i].name).text,
                bench->constants[i].value);
    write_line_directive(text, bench->kernel->path);
    fprintf(text, "%s\n", bench->kernel->source);
}

static void write_plan_prelude(FILE *text, const warp_device *device, const bench_case *bench) {
    fprintf(text, "#define PLANNING 1\n#define WARP_LANES %" PRIu32 "\n#include <warp/types.h>\n",
            warp_device_describe(device)->warp_lanes);
    write_types(text, bench);
    fputs("#include \"plan_contract.h\"\n", text);
}

static void write_kernel_prelude(FILE *text, const warp_device *device, const bench_case *bench) {
    (void)device;
    fputs("#include <warp.h>\n", text);
    write_types(text, bench);
    write_conversion(text, "to_accumulator", bench->problem.dtype, bench->info.acc_dtypes[0]);
    write_conversion(text, "to_result", bench->info.acc_dtypes[0], bench->info.result_dtypes[0]);
    fputs("#include \"contract.h\"\n", text);
}

typedef struct pass {
    const char *name; /* a failure says that this did not compile */
    void (*write_prelude)(FILE *text, const warp_device *device, const bench_case *bench);
} pass;

static warp_status compile(pass which, warp_device *builder, const warp_device *device,
                           const bench_case *bench, warp_module **module) {
    char *whole;
    size_t bytes;
    FILE *text = or_exit(open_memstream(&whole, &bytes));
    which.write_prelude(text, device, bench);
    write_file(text, bench);
    fclose(text);
    const warp_source source = {
        {which.name, or_exit(whole)}, own_kernel_files, own_kernel_files_count};
    warp_status status = warp_module_compile(builder, &source, module);
    free(whole);
    return status;
}

warp_status prelude_compile_plan(warp_device *host, const warp_device *device,
                                 const bench_case *bench, warp_module **module) {
    return compile((pass){"plan_kernel", write_plan_prelude}, host, device, bench, module);
}

warp_status prelude_compile_kernels(warp_device *device, const bench_case *bench,
                                    warp_module **module) {
    return compile((pass){"kernels", write_kernel_prelude}, device, device, bench, module);
}
