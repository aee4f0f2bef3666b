#include "data/npy.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_BYTES = sizeof MAGIC - 1, HEADER_LIMIT_BYTES = 65536, ALIGNMENT_BYTES = 64 };

static const char KIND_LETTERS[] = {[WARP_KIND_FLOAT] = 'f',
                                    [WARP_KIND_SIGNED] = 'i',
                                    [WARP_KIND_UNSIGNED] = 'u',
                                    [WARP_KIND_BOOL] = 'b'};

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\n");
}

/* Where the value of `key` starts in a Python dict; "" if it has none. */
static const char *find_value(const char *dict, const char *key) {
    for (const char *at = dict; (at = strstr(at, key)); at++) {
        const char *end = at + strlen(key);
        if (at > dict && strchr("'\"", at[-1]) && *end == at[-1] && *skip_spaces(end + 1) == ':')
            return skip_spaces(skip_spaces(end + 1) + 1);
    }
    return "";
}

static const char *describe_foreign_kind(char letter) {
    switch (letter) {
    case 'c':
        return "complex numbers";
    case 'f':
        return "extended floats";
    case 'O':
        return "Python objects";
    case 'S':
    case 'U':
        return "strings";
    case 'M':
    case 'm':
        return "dates or times";
    case 'V':
        return "void; 2-byte void is read as raw bits with \"dtype\": \"bf16\"";
    default:
        return "unknown";
    }
}

static warp_status parse_dtype(const char *value, warp_dtype wanted, npy_header *header) {
    char descr[24] = "";
    if (*value == '[')
        return warp_fail(WARP_INVALID_ARGUMENT, "a structured dtype is not supported");
    if (sscanf(value, "%*1['\"]%23[^'\"]", descr) != 1)
        return warp_fail(WARP_INVALID_ARGUMENT, "the header has no 'descr'");
    header->big_endian = descr[0] == '>';
    const char *code = descr + (strchr("<>|=", descr[0]) != NULL);
    if (wanted == WARP_BF16 &&
        (!strcmp(code, "V2") || !strcmp(code, "i2") || !strcmp(code, "u2"))) {
        header->dtype = WARP_BF16;
        return WARP_OK;
    }
    for (warp_dtype dtype = WARP_DTYPE_DEFAULT + 1; dtype < WARP_DTYPE_END; dtype++) {
        char name[] = {KIND_LETTERS[warp_dtype_kind_of(dtype)],
                       (char)('0' + warp_dtype_bytes(dtype)), '\0'};
        if (dtype != WARP_BF16 && !strcmp(code, name)) {
            header->dtype = dtype;
            return WARP_OK;
        }
    }
    return warp_fail(WARP_INVALID_ARGUMENT, "the dtype '%s' (%s) is not supported", descr,
                     describe_foreign_kind(code[0]));
}

static warp_status parse_shape(const char *value, npy_header *header) {
    if (*value != '(')
        return warp_fail(WARP_INVALID_ARGUMENT, "the header has no 'shape'");
    for (const char *at = skip_spaces(value + 1); *at != ')'; at += strspn(at, "L, ")) {
        char *end;
        errno = 0;
        int64_t length = strtoll(at, &end, 10);
        if (end == at || errno || length < 0)
            return warp_fail(WARP_INVALID_ARGUMENT, "'shape' is not a tuple of lengths");
        if (header->rank == REDUCE_MAX_RANK)
            return warp_fail(WARP_INVALID_ARGUMENT, "it has more than %d axes", REDUCE_MAX_RANK);
        header->shape[header->rank++] = length;
        at = end;
    }
    return WARP_OK;
}

static warp_status parse_order(const char *value, npy_header *header) {
    bool fortran = !strncmp(value, "True", 4);
    if (!fortran && strncmp(value, "False", 5) != 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "the header has no 'fortran_order'");
    header->count = 1;
    for (int i = 0; i < header->rank; i++) {
        int axis = fortran ? i : header->rank - 1 - i;
        header->strides[axis] = header->count;
        if (__builtin_mul_overflow(header->count, header->shape[axis], &header->count))
            return warp_fail(WARP_INVALID_ARGUMENT, "the shape overflows");
    }
    return WARP_OK;
}

static warp_status read_dict(FILE *file, char dict[HEADER_LIMIT_BYTES]) {
    unsigned char start[MAGIC_BYTES + 2];
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, MAGIC, MAGIC_BYTES) != 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "not a .npy file");
    int version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return warp_fail(WARP_INVALID_ARGUMENT, ".npy version %d is not supported", version);
    uint32_t bytes = 0;
    if (fread(&bytes, version == 1 ? 2 : 4, 1, file) != 1 || bytes >= HEADER_LIMIT_BYTES ||
        fread(dict, 1, bytes, file) != bytes)
        return warp_fail(WARP_INVALID_ARGUMENT, "the header is truncated or too long");
    dict[bytes] = '\0';
    return WARP_OK;
}

static warp_status read_header(FILE *file, int64_t file_bytes, warp_dtype wanted,
                               npy_header *header) {
    char dict[HEADER_LIMIT_BYTES] = "";
    WARP_TRY(read_dict(file, dict));
    *header = (npy_header){.data_offset_bytes = ftell(file)};
    WARP_TRY(parse_dtype(find_value(dict, "descr"), wanted, header));
    WARP_TRY(parse_shape(find_value(dict, "shape"), header));
    WARP_TRY(parse_order(find_value(dict, "fortran_order"), header));
    int64_t held =
        (file_bytes - header->data_offset_bytes) / (int64_t)warp_dtype_bytes(header->dtype);
    if (held < header->count)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "the file is truncated: it holds %" PRId64 " of its %" PRId64 " elements",
                         held, header->count);
    return WARP_OK;
}

warp_status npy_read_header(const char *path, warp_dtype wanted, npy_header *header) {
    struct stat facts = {0};
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return warp_fail(WARP_INVALID_ARGUMENT, "%s: not a regular file", path);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s: %s", path, strerror(errno));
    warp_status status = read_header(file, facts.st_size, wanted, header);
    fclose(file);
    return status == WARP_OK ? WARP_OK : warp_fail(status, "%s: %s", path, warp_error_message());
}

void npy_write_header(FILE *file, warp_dtype dtype, int rank, const int64_t *shape) {
    char dict[128 + NPY_MAX_WRITTEN_RANK * 24];
    size_t bytes = warp_dtype_bytes(dtype);
    int length = sprintf(dict, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                         bytes == 1 ? '|' : '<', KIND_LETTERS[warp_dtype_kind_of(dtype)], bytes);
    for (int axis = 0; axis < rank; axis++)
        length += sprintf(dict + length, "%" PRId64 ",", shape[axis]);
    length += sprintf(dict + length, "), }");

    const int preamble_bytes = MAGIC_BYTES + 4;
    int padded = (preamble_bytes + length) / ALIGNMENT_BYTES * ALIGNMENT_BYTES + ALIGNMENT_BYTES -
                 preamble_bytes;
    fprintf(file, MAGIC "%c%c%c%c%-*s\n", 1, 0, padded % 256, padded / 256, padded - 1, dict);
}
