/* Specialises the kernel files, which never change, by a short text in front of them. */
#ifndef REDUCE_PRELUDE_H
#define REDUCE_PRELUDE_H

#include "strategy.h"

extern const warp_file reduce_kernel_files[];
extern const size_t reduce_kernel_files_count;

warp_status prelude_compile(const job *work, const recipe *chosen, warp_module **module);
/* A user's op, followed by kernels/op_probe.h. */
warp_status prelude_compile_probe(const job *work, int index, warp_module **module);

#endif
