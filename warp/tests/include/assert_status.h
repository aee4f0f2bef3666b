/* cmocka, and assertions about a warp_status, for the tests of every part. */
#ifndef WARP_TEST_ASSERT_STATUS_H
#define WARP_TEST_ASSERT_STATUS_H

#include <warp_runtime.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define assert_ok(call) assert_status(call, WARP_OK, "")
/* Checks the status, and that the message holds `words`. */
#define assert_status(call, status, words) check_status(call, status, words, __FILE__, __LINE__)

static inline void check_status(warp_status got, warp_status wanted, const char *words,
                                const char *file, int line) {
    if (got == wanted && strstr(warp_error_message(), words))
        return;
    print_error("wanted %s \"%s\", got %s \"%s\"\n", warp_status_name(wanted), words,
                warp_status_name(got), warp_error_message());
    _fail(file, line);
}

#endif
