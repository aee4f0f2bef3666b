/* The contract of a user's kernel file, as the harness sees it. */
#ifndef HARNESS_OWN_CONTRACT_H
#define HARNESS_OWN_CONTRACT_H

typedef void element, result;

#include "run/own/kernels/plan_contract.h"

#endif
