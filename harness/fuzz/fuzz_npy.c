/* A .npy file is refused by name, or all the elements that it promises can be read. */
#include "data/storage.h"
#include "fuzz/fuzz.h"
#include "support/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void read_elements(const bench_case *bench) {
    void *storage = allocate((size_t)bench->storage_count, warp_dtype_bytes(bench->problem.dtype));
    span whole = {0, bench->storage_count};
    fuzz_require(storage_write(bench, (span_list){&whole, whole.end > 0}, storage) == WARP_OK,
                 "a file that was accepted can be read");
    free(storage);
}

static void load(const char *path, const char *more_keys) {
    char *config =
        text_format("{\"op\": \"sum\", \"data\": {\"file\": \"%s\"}%s}", path, more_keys);
    case_list *list;
    if (fuzz_accepted(config_parse("c.json", config, (case_overrides){0}, &list), "c.json"))
        read_elements(list->cases);
    case_list_free(list);
    free(config);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    int file = memfd_create("fuzz.npy", MFD_CLOEXEC);
    fuzz_require(write(file, data, bytes) == (ssize_t)bytes, "the input fits in a file");
    char *path = text_format("/proc/self/fd/%d", file);
    load(path, "");
    load(path, ", \"dtype\": \"bf16\"");
    load(path, ", \"dtype\": \"i8\"");
    free(path);
    close(file);
    return 0;
}
