/* The kernel cache: as users meet it, through a compiler that logs its runs, and entry by entry. */
#include "cache.h"
#include "fixture.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRIES "cache/reduce-bench/kernels/*/*"

static const char answer_kernel[] = "#include \"parts/answer.h\"\n"
                                    "void entry(int *const *out) { **out = ANSWER; }";

/* A compiler that calls itself `version`, and adds a byte to "runs" for each file it compiles. */
static warp_device *open_logging_cpu(const char *version) {
    char script[256];
    snprintf(
        script, sizeof script,
        "#!/bin/sh\ncase \"$*\" in --version) echo %s; exit;; *' -c '*) printf x >>runs;; esac\n"
        "exec cc \"$@\"\n",
        version);
    write_text("compiler", script);
    assert_int_equal(chmod("compiler", S_IRWXU), 0);
    setenv("WARP_CC", "./compiler", 1);
    return open_device(WARP_CPU);
}

static long compiler_runs(void) {
    struct stat file;
    return stat("runs", &file) == 0 ? file.st_size : 0;
}

/* -1 on failure, since other threads call it too. */
static int compiled_answer(warp_device *device, int answer) {
    char header[32];
    snprintf(header, sizeof header, "#define ANSWER %d", answer);
    warp_source source = {{"answer.c", answer_kernel}, &(warp_file){"parts/answer.h", header}, 1};
    warp_module *module = NULL;
    warp_kernel *kernel = NULL;
    int result = -1, *out = &result;
    if (!warp_module_compile(device, &source, &module) &&
        !warp_module_kernel(module, "entry", &kernel))
        warp_launch(kernel, (warp_launch_shape){1, 1, 0}, &out, sizeof out, NULL);
    warp_module_destroy(module);
    return result;
}

static size_t count_files(const char *pattern) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void compiles_once_for_each_source_and_compiler(void **state) {
    (void)state;
    const struct {
        const char *version;
        int answer, runs;
    } steps[] = {{"v1", 7, 1}, {"v1", 7, 1}, {"v1", 8, 2}, {"v2", 7, 3}, {"v1", 7, 3}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        warp_device *device = open_logging_cpu(steps[i].version);
        assert_int_equal(compiled_answer(device, steps[i].answer), steps[i].answer);
        assert_int_equal(compiler_runs(), steps[i].runs);
        warp_device_close(device);
    }
}

static void compiles_without_a_usable_cache(void **state) {
    (void)state;
    warp_device *device = open_logging_cpu("v1");
    write_text("cache", "a file where the folder should be");
    assert_int_equal(compiled_answer(device, 1), 1);
    assert_int_equal(unlink("cache"), 0);
    setenv("WARP_CACHE_MIB", "0", 1);
    assert_int_equal(compiled_answer(device, 1), 1);
    unsetenv("WARP_CACHE_MIB");
    unsetenv("HOME");
    setenv("XDG_CACHE_HOME", "cache", 1); /* a relative path is to be ignored */
    assert_int_equal(compiled_answer(device, 1), 1);
    assert_int_equal(compiler_runs(), 3);
    assert_int_equal(count_files("cache"), 0);
    warp_device_close(device);
}

static void *compile_three(void *device) {
    for (int answer = 0; answer < 3; answer++)
        if (compiled_answer(device, answer) != answer)
            return NULL;
    return device;
}

static void racing_compiles_agree_and_leave_no_drafts(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_CPU);
    assert_int_equal(mkdir("temporary", S_IRWXU), 0);
    setenv("TMPDIR", "temporary", 1);
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, compile_three, device), 0);
    for (size_t i = 0; i < 4; i++) {
        void *right = NULL;
        pthread_join(threads[i], &right);
        assert_non_null(right);
    }
    assert_int_equal(count_files(ENTRIES), 3);
    assert_int_equal(count_files("temporary/*"), 0);
    warp_device_close(device);
}

static void keys_tell_apart_every_part(void **state) {
    (void)state;
    const cache_key keys[] = {
        cache_key_of("t", &(warp_source){{"a", "b"}, NULL, 0}),
        cache_key_of("u", &(warp_source){{"a", "b"}, NULL, 0}),
        cache_key_of("t", &(warp_source){{"c", "b"}, NULL, 0}),
        cache_key_of("t", &(warp_source){{"ab", ""}, NULL, 0}),
        cache_key_of("t", &(warp_source){{"a", "b"}, &(warp_file){"c", "d"}, 1}),
        cache_key_of("t", &(warp_source){{"a", "b"}, &(warp_file){"e", "d"}, 1}),
        cache_key_of("t", &(warp_source){{"a", "b"}, &(warp_file){"c", "e"}, 1}),
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        for (size_t j = 0; j < i; j++)
            assert_memory_not_equal(&keys[i], &keys[j], sizeof *keys);
}

/* Keys {0, n} share a folder, where entry n has this name. */
#define ENTRY(n) "cache/reduce-bench/kernels/0/0000000000000000000000000000000" #n

static char image_bytes[20000] = "an image";

static void store(uint64_t number) {
    cache_store((cache_key){0, number}, (warp_blob){image_bytes, sizeof image_bytes});
}

static bool holds(uint64_t number) {
    warp_blob image = {0};
    if (!cache_fetch((cache_key){0, number}, &image))
        return false;
    assert_int_equal(image.bytes, sizeof image_bytes);
    assert_memory_equal(image.data, image_bytes, sizeof image_bytes);
    free(image.data);
    return true;
}

static void assert_miss_then_mended(void) {
    assert_false(holds(1));
    store(1);
    assert_true(holds(1));
}

static void damaged_entries_are_misses(void **state) {
    (void)state;
    assert_miss_then_mended();
    const off_t lengths[] = {0, 10, sizeof image_bytes, 2 * sizeof image_bytes};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        assert_int_equal(truncate(ENTRY(1), lengths[i]), 0);
        assert_miss_then_mended();
    }
    int entry = open(ENTRY(1), O_WRONLY | O_CLOEXEC);
    assert_int_equal(pwrite(entry, "!", 1, 5000), 1);
    close(entry);
    assert_miss_then_mended();
    store(2);
    assert_int_equal(rename(ENTRY(2), ENTRY(1)), 0);
    assert_miss_then_mended();
    assert_int_equal(unlink(ENTRY(1)) || mkfifo(ENTRY(1), S_IRWXU), 0);
    assert_miss_then_mended();
}

static void is_private_to_the_user(void **state) {
    (void)state;
    mode_t mask = umask(0);
    store(1);
    umask(mask);
    const char *const paths[] = {"cache/reduce-bench", "cache/reduce-bench/kernels/0", ENTRY(1)};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        struct stat file;
        assert_int_equal(stat(paths[i], &file), 0);
        assert_int_equal(file.st_mode & (S_IRWXG | S_IRWXO), 0);
    }
    assert_int_equal(chmod(ENTRY(1), 0666), 0);
    assert_miss_then_mended();
    if (chown(ENTRY(1), geteuid() + 1, (gid_t)-1) == 0)
        assert_miss_then_mended();
}

static void evicts_the_least_recently_used(void **state) {
    (void)state;
    setenv("WARP_CACHE_MIB", "1", 1); /* three images for each folder */
    write_text("cache/reduce-bench/kernels/0/notes", "not an entry");
    const char *const paths[] = {ENTRY(1), ENTRY(2), ENTRY(3)};
    for (int i = 0; i < 3; i++) {
        store(i + 1);
        assert_int_equal(utimensat(AT_FDCWD, paths[i], (struct timespec[]){{i, 0}, {i, 0}}, 0), 0);
    }
    assert_true(holds(1));
    store(4);
    assert_false(holds(2));
    assert_true(holds(1) && holds(3) && holds(4));
    assert_int_equal(count_files(ENTRIES), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(compiles_once_for_each_source_and_compiler),
        sandboxed_test(compiles_without_a_usable_cache),
        sandboxed_test(racing_compiles_agree_and_leave_no_drafts),
        sandboxed_test(keys_tell_apart_every_part),
        sandboxed_test(damaged_entries_are_misses),
        sandboxed_test(is_private_to_the_user),
        sandboxed_test(evicts_the_least_recently_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
