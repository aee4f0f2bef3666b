/* Specialises the kernel files, which never change, by a short text in front of them. */
#ifndef REDUCE_PRELUDE_H
#define REDUCE_PRELUDE_H

#include "strategy.h"

warp_status prelude_compile(warp_device *device, const job *work, const recipe *chosen,
                            warp_module **module);

#endif
