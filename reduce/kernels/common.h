/* What every kernel builds on, after the prelude, its dialect, the contract and its ops. */
#include "indexing.h"
#include "state.h"

#include "cascade.h"
