/* Shared by the runtime's tests. */
#ifndef WARP_TEST_FIXTURE_H
#define WARP_TEST_FIXTURE_H

#include <warp_runtime.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define assert_ok(call) assert_status(call, WARP_OK, "")
/* Checks the status, and that the message holds `words`. */
#define assert_status(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
void check_status(warp_status got, warp_status wanted, const char *words, const char *file,
                  int line);

/* A test in an empty working directory, with an empty kernel cache in its "cache" folder and the
 * runtime's variables restored afterwards. */
#define sandboxed_test(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, sandbox_leave)
int sandbox_enter(void **state);
int sandbox_leave(void **state);

/* Makes missing folders. */
void write_text(const char *path, const char *text);

/* A device, a module on it and its kernel named "entry". */
typedef struct program {
    warp_device *device;
    warp_module *module;
    warp_kernel *kernel;
} program;

warp_device *open_device(warp_backend backend);
/* Takes over the device. */
program program_on(warp_device *device, const char *text);
void program_close(program built);

#endif
