/* Users' ops: what is checked before they are compiled, and what compiling them tells. */
#ifndef REDUCE_CUSTOM_OP_H
#define REDUCE_CUSTOM_OP_H

#include "job.h"

#include "../kernels/op_facts.h"

/* The fields of custom_ops[index]. Needs no device. */
warp_status custom_op_check(const reduce_problem *problem, int index);
/* Compiles op `index` alone, holds it to the contract, and gives its state's sizes. */
warp_status custom_op_measure(const job *work, int index, op_facts *facts);

#endif
