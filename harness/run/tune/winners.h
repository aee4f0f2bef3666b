/* The file that `tune` writes. */
#ifndef HARNESS_WINNERS_H
#define HARNESS_WINNERS_H

#include <cjson/cJSON.h>
#include <warp_runtime.h>

/* Before a run: it can be written, and is absent, empty or a tuning file. */
warp_status winners_check_path(const char *path);
/* Adds the winners among the rows to what the file holds by now, and replaces it atomically.
 * With no winners it is left alone. */
warp_status winners_write(const cJSON *rows, const char *path);

#endif
