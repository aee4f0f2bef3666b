#include "support/file.h"
#include "support/median.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/table.h"
#include "support/tests/scratch.h"
#include "support/text.h"
#include "support/units.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void a_replacement_keeps_links_and_permissions(void **state) {
    (void)state;
    scratch_write("real", "old");
    assert_int_equal(chmod("real", 0640) | symlink("real", "link"), 0);
    replacement file;
    assert_int_equal(replacement_open("link", &file), WARP_OK);
    fputs("new", file.stream);
    fflush(file.stream);
    assert_string_equal(scratch_read("real"), "old");
    assert_int_equal(replacement_commit(&file), WARP_OK);
    assert_string_equal(scratch_read("real"), "new");
    assert_true(file_is_same("real", "link"));
    struct stat about;
    assert_int_equal(stat("real", &about), 0);
    assert_int_equal(about.st_mode & ACCESSPERMS, 0640);
}

static void a_failed_write_leaves_the_old_file_and_no_litter(void **state) {
    (void)state;
    scratch_write("f", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    replacement file;
    assert_int_equal(replacement_open("f", &file), WARP_OK);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    fprintf(file.stream, "%100000s", "");
    warp_status status = replacement_commit(&file);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, WARP_SYSTEM_ERROR);
    assert_contains(warp_error_message(), "f: cannot write: File too large");
    assert_string_equal(scratch_read("f"), "old");
    assert_int_equal(glob(".*.tmp", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
}

static void tables_align_and_send_no_escapes(void **state) {
    (void)state;
    static const table_column columns[] = {{"name", false}, {"unused", false}, {"n", true}};
    static const char *const cells[] = {"日本",         "", "1", "\033[2J\n", "", "22",
                                        "\xff\xc2\x9b", "", ""};
    table rows = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        table_add(&rows, TONE_BAD, "%s", cells[i]);
    FILE *stream = or_exit(fopen("table", "w"));
    table_print(&rows, stream);
    fclose(stream);
    table_free(&rows);
    assert_string_equal(scratch_read("table"), "name           n\n"
                                               "日本           1\n"
                                               "\\x1b[2J\\n     22\n"
                                               "\\xff\\xc2\\x9b\n");
}

static void a_terminal_gets_colour_unless_refused(void **state) {
    (void)state;
    int controller = posix_openpt(O_RDWR | O_NOCTTY);
    if (controller < 0 || grantpt(controller) != 0 || unlockpt(controller) != 0)
        skip();
    FILE *terminal = or_exit(fdopen(open(ptsname(controller), O_WRONLY | O_NOCTTY), "w"));
    setenv("TERM", "xterm", true);
    unsetenv("NO_COLOR");
    terminal_print(terminal, TONE_BAD, "a");
    setenv("NO_COLOR", "1", true);
    terminal_print(terminal, TONE_BAD, "b");
    fflush(terminal);
    char seen[32] = "";
    assert_true(read(controller, seen, sizeof seen - 1) > 0);
    assert_string_equal(seen, "\033[31ma\033[0mb");
    fclose(terminal);
    close(controller);
}

static void numbers_get_three_digits_and_a_unit(void **state) {
    (void)state;
    assert_string_equal(format_time(999.6).text, "1.00 us");
    assert_string_equal(format_time(12345678).text, "12.3 ms");
    assert_string_equal(format_time(NAN).text, "");
    assert_string_equal(format_bytes(1536).text, "1.50 KiB");
    assert_string_equal(format_bytes(1 << 30).text, "1 GiB");
    assert_string_equal(format_percent(0.0421).text, "4.2%");
    assert_string_equal(format_number(1.2e-7).text, "1.2e-07");
}

/* The expected ranks are those of the sign test's tables. */
static void the_median_has_its_exact_interval(void **state) {
    (void)state;
    static const size_t ranks[][2] = {{1, 1}, {6, 1}, {9, 2}, {20, 6}, {100, 40}, {2000, 956}};
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        size_t count = ranks[i][0];
        double samples[2000];
        for (size_t j = 0; j < count; j++)
            samples[j] = (double)(count - j);
        median_estimate estimate = median_with_interval(samples, count);
        assert_int_equal(2 * estimate.median, count + 1);
        assert_int_equal(estimate.low, ranks[i][1]);
        assert_int_equal(estimate.high, count + 1 - ranks[i][1]);
    }
}

static void only_near_words_are_suggested(void **state) {
    (void)state;
    static const char *const words[] = {"shape", "strides", "strategy", "op"};
    assert_string_equal(nearest_spelling("shpae", words, COUNT_OF(words)), "shape");
    assert_string_equal(nearest_spelling("STRIDE", words, COUNT_OF(words)), "strides");
    assert_null(nearest_spelling("colour", words, COUNT_OF(words)));
}

static void a_child_gets_its_arguments_untouched(void **state) {
    (void)state;
    redirection output = {open("out", O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDOUT_FILENO};
    pid_t child;
    assert_int_equal(
        process_start((const char *[]){"/bin/echo", "$HOME; *", NULL}, &output, 1, &child),
        WARP_OK);
    assert_int_equal(process_wait(child), 0);
    close(output.parent);
    assert_string_equal(scratch_read("out"), "$HOME; *\n");
    assert_int_equal(process_start((const char *[]){"echo", NULL}, NULL, 0, &child),
                     WARP_SYSTEM_ERROR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_replacement_keeps_links_and_permissions),
        scratch_test(a_failed_write_leaves_the_old_file_and_no_litter),
        scratch_test(tables_align_and_send_no_escapes),
        cmocka_unit_test(a_terminal_gets_colour_unless_refused),
        cmocka_unit_test(numbers_get_three_digits_and_a_unit),
        cmocka_unit_test(the_median_has_its_exact_interval),
        cmocka_unit_test(only_near_words_are_suggested),
        scratch_test(a_child_gets_its_arguments_untouched)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
