/* Rows that cross from one share into the next. The walk defines
 * store_row(params, row, length, state) first. */

enum { NO_ROW = -1 };

/* What a run of neighbouring shares could not finish by itself. */
typedef struct summary {
    state head;         /* its part of the first row that ends in it */
    state tail;         /* its part of the row that goes on after it */
    extent row, length; /* of the head, or NO_ROW if no row ends in it */
} summary;

FUNCTION summary empty_summary(void) {
    const summary none = {identity(), identity(), NO_ROW, 0};
    return none;
}

/* Joins two neighbouring runs, and stores the row between them if they hold all of it. */
FUNCTION summary append(const reduce_params *params, summary before, summary after) {
    if (after.row == NO_ROW)
        after.head = after.tail;
    after.head = merge(before.tail, after.head);
    if (after.row == NO_ROW) {
        before.tail = after.head;
        return before;
    }
    if (before.row == NO_ROW)
        return after;
    store_row(params, after.row, after.length, after.head);
    before.tail = after.tail;
    return before;
}

/* Nothing comes before the run of all shares, so its head is a whole row. */
FUNCTION void store_first_row(const reduce_params *params, summary all) {
    if (all.row != NO_ROW)
        store_row(params, all.row, all.length, all.head);
}
