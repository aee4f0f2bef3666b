/* Headers that NumPy would never write. The check's NumPy test covers those that it does. */
#include "cases.h"

#include "data/npy.h"

#include <sys/mman.h>
#include <unistd.h>

static warp_status read_bytes(const void *bytes, size_t count, npy_header *header) {
    int file = memfd_create("npy", 0);
    assert_int_equal(write(file, bytes, count), count);
    char *path = text_format("/proc/self/fd/%d", file);
    warp_status status = npy_read_header(path, WARP_DTYPE_DEFAULT, header);
    free(path);
    close(file);
    return status;
}

static void bad_headers_are_refused_by_name(void **state) {
    (void)state;
#define DICT(descr, shape) "{'descr': " descr ", 'fortran_order': False, 'shape': " shape "}"
    static const char *const rows[][2] = {
        {DICT("'<f4'", "(999,)"), "truncated"},
        {DICT("'<f4'", "(-1,)"), "tuple of lengths"},
        {DICT("'<f4'", "(1,"), "tuple of lengths"},
        {DICT("'<f4'", "(99999999999999999999,)"), "tuple of lengths"},
        {DICT("'<f4'", "(4294967296, 4294967296)"), "overflows"},
        {DICT("'<f4'", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)"), "more than 16 axes"},
        {DICT("'|V2'", "(1,)"), "bf16"},
        {DICT("''", "(1,)"), "no 'descr'"},
        {"{'descr': '<f4', 'shape': ()}", "no 'fortran_order'"},
        {"{'descr': '<f4', 'fortran_order': True}", "no 'shape'"},
    };
    npy_header header;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char bytes[256] = "\x93NUMPY\x01";
        bytes[8] = (char)sprintf(bytes + 10, "%s", rows[i][0]);
        assert_int_equal(read_bytes(bytes, sizeof bytes, &header), WARP_INVALID_ARGUMENT);
        assert_contains(warp_error_message(), rows[i][1]);
    }
    assert_int_equal(read_bytes("\x93NUMPY\x04\0\0", 10, &header), WARP_INVALID_ARGUMENT);
    assert_contains(warp_error_message(), "version 4");
    assert_int_equal(npy_read_header("/", WARP_F32, &header), WARP_INVALID_ARGUMENT);
    assert_contains(warp_error_message(), "not a regular file");
}

static void a_written_file_reads_back_only_if_whole(void **state) {
    (void)state;
    char *bytes;
    size_t count;
    FILE *stream = open_memstream(&bytes, &count);
    npy_write_header(stream, WARP_I16, 2, (int64_t[]){2, 3});
    fputs("twelve bytes", stream);
    fclose(stream);

    npy_header header;
    assert_ok(read_bytes(bytes, count, &header));
    assert_true(header.dtype == WARP_I16 && header.count == 6 && header.strides[0] == 3);
    assert_int_equal(header.data_offset_bytes % 64, 0);
    while (count-- > 0)
        assert_int_equal(read_bytes(bytes, count, &header), WARP_INVALID_ARGUMENT);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_headers_are_refused_by_name),
        cmocka_unit_test(a_written_file_reads_back_only_if_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
