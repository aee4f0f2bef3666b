#include "results/tests/commands.h"

#include "support/json.h"
#include "support/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Gives the descriptor that `stream` had. */
static int redirect(FILE *stream, int descriptor) {
    fflush(stream);
    int previous = dup(fileno(stream));
    dup2(descriptor, fileno(stream));
    close(descriptor);
    return previous;
}

exit_code run_command(const char *line) {
    char *words = text_copy(line), *argv[32] = {0};
    char *rest = words, *name = strsep(&rest, " ");
    int argc = 0;
    for (argv[argc++] = name; rest;)
        argv[argc++] = strsep(&rest, " ");
    int output = redirect(stdout, creat("stdout", 0600));
    int errors = redirect(stderr, creat("stderr", 0600));
    exit_code code = strcmp(name, "compare") == 0 ? command_compare(argc, argv)
                     : strcmp(name, "gate") == 0  ? command_gate(argc, argv)
                                                  : command_report(argc, argv);
    close(redirect(stdout, output));
    close(redirect(stderr, errors));
    free(words);
    return code;
}

static void complete(cJSON *row) {
    static const char *const defaults[][2] = {{"key", "k"},       {"backend", "cpu"},
                                              {"device", "chip"}, {"strategy", "auto"},
                                              {"status", "pass"}, {"input_hash", "1a"}};
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (!json_member(row, defaults[i][0]))
            cJSON_AddStringToObject(row, defaults[i][0], defaults[i][1]);
    double ns = json_member_number(row, "t");
    if (ns > 0) {
        cJSON *time = cJSON_AddObjectToObject(row, "time_ns");
        cJSON_AddNumberToObject(time, "median", ns);
        cJSON_AddNumberToObject(time, "low", ns * 0.99);
        cJSON_AddNumberToObject(time, "high", ns * 1.01);
    }
}

void write_results(const char *path, const char *rows) {
    scratch_write(path, "{'format': 1, 'environment': {}, 'results': [%s]}", rows);
    cJSON *document, *row;
    if (json_read_file(path, 1 << 30, &document) != WARP_OK)
        fail_msg("%s", warp_error_message());
    cJSON_ArrayForEach(row, json_member(document, "results")) {
        complete(row);
    }
    assert_int_equal(results_write(document, path), WARP_OK);
    cJSON_Delete(document);
}
