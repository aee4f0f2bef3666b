/* Compiles a user's kernel file behind the definitions that it may count on. */
#ifndef HARNESS_OWN_PRELUDE_H
#define HARNESS_OWN_PRELUDE_H

#include "config/case.h"

/* Refuses a file with no plan_kernel, and declines a constant that the file never names: a sweep
 * over it would measure one kernel many times. */
warp_status prelude_check(const bench_case *bench);
/* The file's two passes: plan_kernel for `device`, built for the cpu `host`; and the kernels. */
warp_status prelude_compile_plan(warp_device *host, const warp_device *device,
                                 const bench_case *bench, warp_module **module);
warp_status prelude_compile_kernels(warp_device *device, const bench_case *bench,
                                    warp_module **module);

#endif
