#include "cases.h"

#include "data/storage.h"

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

case_list *load_cases(const char *config) {
    char *json = text_copy(config);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    case_list *list = NULL;
    if (config_parse("test", json, (case_overrides){0}, &list) != WARP_OK)
        fail_msg("%s\n%s", warp_error_message(), json);
    free(json);
    return list;
}

void *make_storage(const bench_case *bench) {
    void *storage =
        allocate((size_t)bench->storage_count + 1, warp_dtype_bytes(bench->problem.dtype));
    span_list pieces = spans_in_pieces((span_list){&(span){0, bench->storage_count}, 1});
    assert_ok(storage_write(bench, pieces, storage));
    free(pieces.items);
    return storage;
}
