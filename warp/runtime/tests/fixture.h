/* Shared by the runtime's tests. */
#ifndef WARP_TEST_FIXTURE_H
#define WARP_TEST_FIXTURE_H

#include <assert_status.h>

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
