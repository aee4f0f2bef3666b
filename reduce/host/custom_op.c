#include "custom_op.h"

#include "ops.h"
#include "prelude.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FIELDS = 32, MAX_LANE_BYTES = 8 };

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define refuse(...) warp_fail(WARP_INVALID_ARGUMENT, __VA_ARGS__)

static bool is_name(const char *name) {
    size_t bytes = strnlen(name, REDUCE_MAX_OP_NAME_BYTES + 1);
    return bytes <= REDUCE_MAX_OP_NAME_BYTES && strspn(name, LETTERS) > 0 &&
           strspn(name, LETTERS "0123456789_") == bytes;
}

static bool continues_word(char next) {
    return isalnum((unsigned char)next) || next == '_';
}

static bool is_contract_ending(const char *text) {
    static const char *const endings[] = {"FIELDS", "state", "identity",
                                          "absorb", "merge", "finish"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (strncmp(text, endings[i], strlen(endings[i])) == 0 &&
            !continues_word(text[strlen(endings[i])]))
            return true;
    return false;
}

/* Whether the kernels have an identifier that an op of this name would define, as `real_finish`. */
static bool kernels_use(const char *name) {
    char prefix[REDUCE_MAX_OP_NAME_BYTES + 2];
    size_t bytes = (size_t)snprintf(prefix, sizeof prefix, "%s_", name);
    for (size_t i = 0; i < reduce_kernel_files_count; i++) {
        const char *text = reduce_kernel_files[i].text;
        for (const char *at = text; (at = strstr(at, prefix)); at += bytes)
            if ((at == text || !continues_word(at[-1])) && is_contract_ending(at + bytes))
                return true;
    }
    return false;
}

static bool is_ours(const char *name) {
    for (reduce_op op = 0; op < REDUCE_OP_END; op++)
        if (strcmp(reduce_op_name(op), name) == 0)
            return true;
    return false;
}

warp_status custom_op_check(const reduce_problem *problem, int index) {
    const reduce_custom_op *op = problem->custom_ops[index];
    if (!op || !op->name || !op->source)
        return refuse("ops[%1$d] is REDUCE_CUSTOM, so custom_ops[%1$d] needs a name and a source",
                      index);
    if (!is_name(op->name))
        return refuse("an op's name is a lower-case letter, then lower-case letters, digits and _, "
                      "%d at most in all; \"%.64s\" is not",
                      REDUCE_MAX_OP_NAME_BYTES, op->name);
    if (is_ours(op->name))
        return refuse("%s is the name of a built-in op; give yours another", op->name);
    if (kernels_use(op->name))
        return refuse("the kernels use names that op %s would define; give it another", op->name);
    if (!reduce_op_name(op->like) || op_traits_at(problem, index)->selects)
        return refuse("op %s must be like a built-in op other than topk and argtopk", op->name);
    return WARP_OK;
}

static warp_status read_facts(const warp_module *module, op_facts *facts) {
    static const op_facts marked = {.mark = {OP_FACTS_MARK}};
    size_t bytes;
    const char *image = warp_module_image(module, &bytes);
    const char *found = memmem(image, bytes, marked.mark, sizeof marked.mark);
    if (!found || found + sizeof *facts > image + bytes)
        return warp_fail(WARP_COMPILE_FAILED, "the compiler left out the sizes of an op's state");
    memcpy(facts, found, sizeof *facts);
    return WARP_OK;
}

static warp_status check_facts(const reduce_problem *problem, int index, const op_facts *facts) {
    const reduce_custom_op *op = problem->custom_ops[index];
    const char *file = op->path ? op->path : op->name;
    if (!facts->lists_every_field || facts->fields < 1 || facts->fields > MAX_FIELDS ||
        facts->widest_field_bytes > MAX_LANE_BYTES)
        return warp_fail(
            WARP_COMPILE_FAILED,
            "%1$s: %2$s_FIELDS must list all of %2$s_state: from 1 to %3$d fields, each "
            "of one lane type",
            file, op->name, MAX_FIELDS);
    if (!facts->finishes_in_bits)
        return warp_fail(
            WARP_COMPILE_FAILED,
            "%s: %s_finish must return the bits of a result, which for %s of %s is %s", file,
            op->name, reduce_op_name(op->like), warp_dtype_name(problem->dtype),
            warp_dtype_name(op_result_dtype(op_traits_at(problem, index)->family, problem)));
    return WARP_OK;
}

warp_status custom_op_measure(const job *work, int index, op_facts *facts) {
    warp_module *module;
    WARP_TRY(prelude_compile_probe(work, index, &module));
    warp_status status = read_facts(module, facts);
    warp_module_destroy(module);
    return status == WARP_OK ? check_facts(&work->problem, index, facts) : status;
}
