/* Running compare, gate and report inside a test, on result files made from short pieces. */
#ifndef HARNESS_TEST_COMMANDS_H
#define HARNESS_TEST_COMMANDS_H

#include "results/results.h"
#include "support/tests/scratch.h"

/* `line` is a command and its arguments, split at blanks. Output goes to the files "stdout" and
 * "stderr". */
exit_code run_command(const char *line);
#define assert_printed(part) assert_contains(scratch_read("stdout"), part)
#define assert_complained(part) assert_contains(scratch_read("stderr"), part)

/* `rows` is JSON objects, with commas between them and ' for ". A field that a row lacks is that of
 * an untimed pass of "k" by auto on cpu. 't': NS stands for a time known to within 1%. */
void write_results(const char *path, const char *rows);

#endif
