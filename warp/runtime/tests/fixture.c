#include "fixture.h"

#include "files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const variables[] = {"XDG_CACHE_HOME",   "HOME",           "TMPDIR",
                                        "WARP_CPU_THREADS", "WARP_CACHE_MIB", "WARP_CC"};
enum { VARIABLE_COUNT = sizeof variables / sizeof *variables };

static char *saved_values[VARIABLE_COUNT];
static char sandbox[32];

int sandbox_enter(void **state) {
    (void)state;
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        const char *value = getenv(variables[i]);
        saved_values[i] = value ? strdup(value) : NULL;
    }
    snprintf(sandbox, sizeof sandbox, "/tmp/warp-test-XXXXXX");
    if (!mkdtemp(sandbox) || chdir(sandbox) != 0)
        return -1;
    char cache[PATH_MAX];
    snprintf(cache, sizeof cache, "%s/cache", sandbox);
    return setenv("XDG_CACHE_HOME", cache, 1) || unsetenv("WARP_CACHE_MIB");
}

int sandbox_leave(void **state) {
    (void)state;
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        if (saved_values[i])
            setenv(variables[i], saved_values[i], 1);
        else
            unsetenv(variables[i]);
        free(saved_values[i]);
    }
    return chdir("/") || !file_remove_tree(sandbox);
}

void write_text(const char *path, const char *text) {
    assert_true(file_make_parents(path));
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

warp_device *open_device(warp_backend backend) {
    warp_device *device = NULL;
    assert_ok(warp_device_open(backend, 0, &device));
    return device;
}

program program_on(warp_device *device, const char *text) {
    program built = {.device = device};
    assert_ok(warp_module_compile(device, &(warp_source){.main = {"test.c", text}}, &built.module));
    assert_ok(warp_module_kernel(built.module, "entry", &built.kernel));
    return built;
}

void program_close(program built) {
    warp_module_destroy(built.module);
    warp_device_close(built.device);
}
