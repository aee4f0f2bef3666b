/* The result document of one run. */
#ifndef HARNESS_DOCUMENT_H
#define HARNESS_DOCUMENT_H

#include "config/case.h"

/* {format, environment: {version, date, devices: []}, results: []} */
cJSON *document_create(void);
/* These two take ownership. `device` is from testbed_describe. */
void document_add_device(cJSON *document, cJSON *device);
void document_add_row(cJSON *document, const bench_case *bench, cJSON *row);
/* Once, after the last row: adds the host, each device's ceiling and each timed row's share of it.
 */
void document_finish(cJSON *document);

#endif
