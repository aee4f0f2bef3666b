/* Cases and their data, for tests. */
#ifndef DATA_TESTS_CASES_H
#define DATA_TESTS_CASES_H

#include "config/case.h"
#include "support/memory.h"

#include <assert_status.h>
#include <stdlib.h>

void assert_contains(const char *text, const char *part);

/* A config in which ' stands for ", so that C can quote it readably. */
case_list *load_cases(const char *config);
/* The case's own data, to free. What it does not write is 0. */
void *make_storage(const bench_case *bench);

#endif
