/* Rules that the GPU strategies share. */
#ifndef REDUCE_GPU_H
#define REDUCE_GPU_H

#include "arithmetic.h"
#include "gpu_tuning.h"
#include "strategy.h"

int64_t gpu_resident_threads(const job *work);
/* Loads in flight for a thread, unless asked for. */
int64_t gpu_unroll(const job *work, int64_t line);
/* Sets the block: as asked, or `wanted`, halved until `thread_shared_bytes` for each fit. */
warp_status gpu_choose_block(const job *work, int64_t wanted, int64_t thread_shared_bytes,
                             recipe *chosen);
/* Declines a line and unroll that would not fit in registers. */
warp_status gpu_check_loads(const job *work, const recipe *chosen);
/* How many blocks should share each of `items`, which one block would read in `rounds` rounds. */
int64_t gpu_wanted_parts(const job *work, const recipe *chosen, int64_t items, int64_t rounds);
/* Declines partials that are too many to keep, or to merge in one short chain. */
warp_status gpu_check_partials(const job *work, const recipe *chosen, int64_t for_each_output);
/* The scratch and the second launch for `for_each_output` partials. */
void gpu_arrange_partials(const job *work, const recipe *chosen, int64_t for_each_output,
                          schedule *planned);

/* ---- Strategies that walk rows ---- */

/* Sets the line and the unroll, and gives the lines in a row. */
int64_t rows_choose_loads(const job *work, recipe *chosen);

#endif
