/* Two sets of results, A and B, matched row by row and judged. docs/comparing.md has the rules. */
#ifndef HARNESS_COMPARISON_H
#define HARNESS_COMPARISON_H

#include "results/rows.h"

/* X(ID, word, exit code), the gravest first. */
#define FINDINGS(X)                                  \
    X(WRONG, "wrong", EXIT_WRONG)                    \
    X(DISAGREE, "disagree", EXIT_WRONG)              \
    X(MISSING, "missing", EXIT_WRONG)                \
    X(STOPPED, "no longer runs", EXIT_WRONG)         \
    X(ERROR, "error", EXIT_COULD_NOT_RUN)            \
    X(ELSEWHERE, "other device", EXIT_COULD_NOT_RUN) \
    X(SLOWER, "slower", EXIT_SLOWER)                 \
    X(COSTLIER, "costlier", EXIT_SLOWER)             \
    X(NOISY, "too noisy", EXIT_TOO_NOISY)            \
    X(FIXED, "fixed", EXIT_RIGHT)                    \
    X(FASTER, "faster", EXIT_RIGHT)                  \
    X(SAME, "same", EXIT_RIGHT)                      \
    X(ONLY_A, "only in A", EXIT_RIGHT)               \
    X(ONLY_B, "only in B", EXIT_RIGHT)               \
    X(SKIPPED, "skipped", EXIT_RIGHT)

typedef enum finding {
#define ENUMERATE(id, word, code) FOUND_##id,
    FINDINGS(ENUMERATE)
#undef ENUMERATE
        FOUND_END
} finding;

extern const char *const finding_words[FOUND_END];
extern const exit_code finding_codes[FOUND_END];

typedef struct comparison_rules {
    double threshold;                    /* a fraction of A's time */
    const char *strategy_a, *strategy_b; /* NULL, or the only strategies to look at */
    bool gating;                         /* A is a baseline, and speed is the gate's to judge */
} comparison_rules;

typedef struct pairing {
    const result_row *a, *b; /* one may be NULL */
    bool owed;               /* B ran where A's row did, so it must have run that row too */
    finding found;
    bool excused; /* shown, but sets no exit code */
    char *note;   /* may be NULL */
    double a_ns, b_ns;
    median_estimate speedup; /* A's time over B's */
    size_t rounds;           /* in a gate */
} pairing;

typedef struct comparison {
    const result_set *a, *b;
    comparison_rules rules;
    pairing *pairs;
    size_t count;
    bool share_a_device;
    size_t left_out; /* rows of other strategies than the rules name */
} comparison;

/* Each row that the rules select is in exactly one pairing. Borrows the sets. */
comparison compare_results(const result_set *a, const result_set *b, comparison_rules rules);
void comparison_free(comparison *outcome);
exit_code comparison_exit_code(const comparison *outcome);
/* Refuses a --pair that names a strategy which its side lacks. */
warp_status comparison_check_pair(const comparison *outcome);

/* Takes over `note`, which is allocated or NULL. */
void pairing_set(pairing *pair, finding found, char *note);
exit_code pairing_exit_code(const pairing *pair);
bool pairing_both_ran(const pairing *pair);

/* The first step of compare_results: fills in the pairings' `a`, `b` and `owed`. */
void match_rows(comparison *outcome);
/* The last: all rows of one reproducible problem must have the same output, matched or not. */
void demand_same_bits(comparison *outcome);

#endif
