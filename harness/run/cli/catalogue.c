/* `reduce-bench list`: every name that a config may use. */
#include "run/cli/commands.h"

#include "config/setting.h"
#include "data/data_spec.h"
#include "primitives/primitives.h"
#include "run/peer_modules.h"
#include "support/memory.h"
#include "support/table.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_COLUMNS = 100, LABEL_COLUMNS = 11 };

static const char *op_at(size_t index) {
    return index < REDUCE_OP_END ? reduce_op_name((reduce_op)index) : NULL;
}

static const char *dtype_at(size_t index) {
    return warp_dtype_name((warp_dtype)(WARP_DTYPE_DEFAULT + 1 + index));
}

static const char *backend_at(size_t index) {
    return index < WARP_BACKEND_END ? warp_backend_name((warp_backend)index) : NULL;
}

static const char *distribution_at(size_t index) {
    return data_distribution_name((data_kind)index);
}

static const char *lengths_at(size_t index) {
    return index < LENGTHS_END ? SEGMENT_LENGTH_NAMES[index] : NULL;
}

static void print_names(const char *label, const char *(*name_at)(size_t index)) {
    terminal_print(stdout, TONE_HEADING, "%-*s", LABEL_COLUMNS, label);
    int column = LABEL_COLUMNS;
    const char *name;
    for (size_t i = 0; (name = name_at(i)); i++) {
        if (column + strlen(name) >= LINE_COLUMNS)
            column = printf("\n%*s", LABEL_COLUMNS, "") - 1;
        column += printf(" %s", name);
    }
    putchar('\n');
}

static void add_row(table *rows, const char *name, const char *where, const char *summary) {
    table_add(rows, TONE_PLAIN, "%s", name);
    table_add(rows, TONE_PLAIN, "%s", where);
    table_add(rows, TONE_PLAIN, "%s", summary);
}

static void print_strategies(void) {
    static const table_column columns[] = {{"strategy", false}, {"for", false}, {"", false}};
    table rows = {.columns = columns, .column_count = COUNT_OF(columns)};
    add_row(&rows, "auto", "any", "the planner's choice");
    add_row(&rows, "all", "any", "each of ours that applies");
    const reduce_strategy_info *ours;
    for (size_t i = 0; (ours = reduce_strategy_at(i)); i++)
        add_row(&rows, ours->name, ours->needs_warps ? "GPUs, emulators" : "cpu", ours->summary);
    const peer_entry *peer;
    for (size_t i = 0; (peer = peer_at(i)); i++)
        add_row(&rows, peer->name, warp_backend_name(peer->backend),
                peer_is_built(peer) ? "a peer" : "a peer, not in this build");
    table_print(&rows, stdout);
    table_free(&rows);
}

static void print_constants(void) {
    static const table_column columns[] = {{"constant", false}, {"values", false}, {"", false}};
    table rows = {.columns = columns, .column_count = COUNT_OF(columns)};
    const reduce_constant_info *constant;
    for (size_t i = 0; (constant = reduce_constant_at(i)); i++) {
        table_add(&rows, TONE_PLAIN, "%s", constant->name);
        table_add(&rows, TONE_PLAIN, "%" PRId64 " to %" PRId64 "%s", constant->lowest,
                  constant->highest, constant->power_of_two ? ", a power of two" : "");
        table_add(&rows, TONE_PLAIN, "%s", constant->summary);
    }
    table_print(&rows, stdout);
    table_free(&rows);
}

void print_catalogue(void) {
    print_names("ops", op_at);
    print_names("dtypes", dtype_at);
    print_names("data", distribution_at);
    print_names("segments", lengths_at);
    print_names("primitives", primitive_name_at);
    print_names("backends", backend_at);
    putchar('\n');
    print_strategies();
    putchar('\n');
    print_constants();
    puts("\nWith --allow-code, a config may define \"ops\" and \"kernels\" of its own.");
}
