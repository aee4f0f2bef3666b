/* Follows docs/tutorial.md in a clean folder. In its `console` blocks, a line after "$ " is run,
 * and the other lines must be among what that prints, in order; "..." stands for any text. Its `c`
 * and `json` blocks must be parts of the example's files. */
#include "run/tests/session.h"

#include "support/memory.h"

#include <fnmatch.h>
#include <stdlib.h>

/* The page, then the example. */
extern const warp_file tutorial_files[];
extern const size_t tutorial_files_count;

typedef struct reader {
    char *printed, *unmatched;
    int code;
    size_t command_count;
} reader;

/* Columns may move, so any run of spaces stands for any text too. */
static char *pattern_of(const char *line) {
    char *pattern = text_copy("");
    while (*line) {
        size_t gap = strncmp(line, "...", 3) == 0 ? 3 : strspn(line, " ");
        text_append(&pattern, "", gap ? "*" : "\\%c", *line);
        line += gap ? gap : 1;
    }
    return pattern;
}

static void expect(reader *user, const char *line) {
    char *pattern = pattern_of(line);
    const char *next;
    while ((next = strsep(&user->unmatched, "\n")) && fnmatch(pattern, next, 0) != 0)
        continue;
    free(pattern);
    if (!next)
        fail_msg("the page shows \"%s\", but the command printed:\n%s", line,
                 scratch_read("stdout"));
}

static void type(reader *user, const char *command) {
    char *whole =
        text_format("examples=$PWD/examples; mkdir -p clean; cd clean; (exit %d); %s 2>&1",
                    user->code, command);
    const outcome *ran = session_shell(whole);
    free(whole);
    free(user->printed);
    user->printed = user->unmatched = text_copy(ran->out);
    user->code = ran->code;
    user->command_count++;
}

static void assert_in_example(const char *block) {
    for (size_t i = 1; i < tutorial_files_count; i++)
        if (strstr(tutorial_files[i].text, block))
            return;
    fail_msg("no file of the example holds:\n%s", block);
}

static void follow_block(reader *user, char *block) {
    if (strcmp(strsep(&block, "\n"), "console") != 0) {
        assert_in_example(block);
        return;
    }
    for (const char *line; (line = strsep(&block, "\n"));)
        if (strncmp(line, "$ ", 2) == 0)
            type(user, line + 2);
        else if (*line)
            expect(user, line);
}

static void the_page_is_true(void **state) {
    (void)state;
    static const char fence[] = "```";
    session_unpack(tutorial_files, tutorial_files_count);
    reader user = {0};
    char *page = text_copy(tutorial_files[0].text);
    for (char *rest = page, *block; (block = strstr(rest, fence));) {
        block += strlen(fence);
        rest = strstr(block, fence);
        assert_non_null(rest);
        *rest = '\0';
        rest += strlen(fence);
        follow_block(&user, block);
    }
    assert_true(user.command_count >= 5);
    assert_int_equal(user.code, 0);
    free(user.printed);
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_page_is_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
