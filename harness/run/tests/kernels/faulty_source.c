/* A sum by one thread, with the fault that the constant FAULT names. */
enum { NONE, WILD_READ, REMEMBERS, CRASH_IN_PLAN, NO_SUCH_KERNEL, TOO_MANY_THREADS, SYNTAX, HANG };

#ifdef PLANNING
const char *plan_kernel(const kernel_problem *problem, kernel_plan *plan) {
    if (problem->outer * problem->inner != 1)
        return "one output only";
    if (FAULT == CRASH_IN_PLAN)
        __builtin_trap();
    while (FAULT == HANG)
        continue;
    plan->launches[1] = (kernel_launch){FAULT == NO_SUCH_KERNEL ? "absent" : "sum", .blocks = 1,
                                        .threads = FAULT == TOO_MANY_THREADS ? 4096 : 1};
    plan->scratch_bytes = 2 * sizeof(result);
    return NULL;
}
#else
WARP_KERNEL(sum, 32, kernel_params, params) {
    result *memory = (result *)params.scratch, total = 0;
    for (warp_i64 i = 0; i < params.reduced + (FAULT == WILD_READ); i++)
        total += params.input[i]; /* line 21 */
    if (FAULT != REMEMBERS || !memory[0]++)
        memory[1] = total;
    *params.output = isinf(fmaxf(INFINITY, NAN)) ? memory[1] : 0; /* C's mathematics is there */
#if FAULT == 6
    undeclared = 1;                                               /* line 26 */
#endif
}
#endif
