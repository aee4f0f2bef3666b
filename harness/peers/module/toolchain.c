/* Finds the library's compiler and headers, and builds shared libraries with them. */
#include "peers/module/toolchain.h"

#include "peers/module/module.h"
#include "support/file.h"
#include "support/memory.h"

#include "files.h"
#include "process.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 32, MOST_FILE_BYTES = 256 << 20 };

/* Found once. Without a compiler, `identity` says why. */
static struct {
    const char *compiler;
    char *headers; /* NULL for the compiler's own */
    char *identity;
} toolchain;

static void extend_identity(const char *text) {
    char *longer = text_format("%s\n%s", toolchain.identity, text);
    free(toolchain.identity);
    toolchain.identity = longer;
}

/* They lie beside libwarp, which a string of its own locates. */
static void find_headers(void) {
    Dl_info module;
    if (!this_library.headers_folder || !dladdr(warp_status_name(WARP_OK), &module))
        return;
    const char *slash = strrchr(module.dli_fname, '/');
    char *folder = text_format("%.*s%s", slash ? (int)(slash + 1 - module.dli_fname) : 0,
                               module.dli_fname, this_library.headers_folder);
    char *path = text_format("%s/%s", folder, this_library.version_header), *version;
    if (file_read(path, MOST_FILE_BYTES, &version, &(size_t){0}) == WARP_OK) {
        toolchain.headers = text_copy(folder);
        extend_identity(version);
    }
    free(version);
    free(path);
    free(folder);
}

static bool try_compiler(const char *compiler) {
    bool succeeded = false;
    char *version = NULL;
    if (process_run((const char *[]){compiler, "--version", NULL}, &succeeded, &version) != WARP_OK)
        return false;
    if (!succeeded) {
        free(version);
        return false;
    }
    toolchain.compiler = compiler;
    toolchain.identity = version;
    return true;
}

static void find_toolchain(void) {
    const char *named = secure_getenv(this_library.compiler_variable);
    const char *const *usual = this_library.compilers;
    named = named && *named ? named : NULL;
    if (named ? !try_compiler(named) : !try_compiler(usual[0]) && !try_compiler(usual[1])) {
        toolchain.identity = text_format("this peer needs %s, which does not run; %s may name it",
                                         named ? named : usual[0], this_library.compiler_variable);
        return;
    }
    for (const char *const *option = this_library.options; *option; option++)
        extend_identity(*option);
    find_headers();
}

warp_status toolchain_identify(const char **identity) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_toolchain);
    *identity = toolchain.identity;
    return toolchain.compiler ? WARP_OK : warp_fail(WARP_UNSUPPORTED_FEATURE, "%s", *identity);
}

static warp_status write_file(const char *folder, const warp_file *file) {
    char *path = text_format("%s/%s", folder, file->name);
    FILE *out = fopen(path, "we");
    bool written = out && fputs(file->text, out) >= 0;
    written = out && fclose(out) == 0 && written;
    if (!written)
        warp_fail(WARP_SYSTEM_ERROR, "cannot write %s: %s", path, strerror(errno));
    free(path);
    return written ? WARP_OK : WARP_SYSTEM_ERROR;
}

static warp_status run_compiler(const char *target_option, const char *input, const char *output) {
    const char *line[MOST_ARGUMENTS] = {toolchain.compiler, target_option, "-o", output};
    size_t count = 4;
    if (toolchain.headers) {
        line[count++] = "-I";
        line[count++] = toolchain.headers;
    }
    for (const char *const *option = this_library.options; *option; option++)
        line[count++] = *option;
    line[count] = input;
    bool succeeded = false;
    char *printed = NULL;
    WARP_TRY(process_run(line, &succeeded, &printed));
    if (!succeeded)
        warp_fail(WARP_COMPILE_FAILED, "%s failed:\n%s", toolchain.compiler, printed);
    free(printed);
    return succeeded ? WARP_OK : WARP_COMPILE_FAILED;
}

static warp_status compile_in(const char *folder, const warp_source *source,
                              const char *target_option, warp_blob *image) {
    for (size_t i = 0; i < source->include_count; i++)
        WARP_TRY(write_file(folder, &source->includes[i]));
    WARP_TRY(write_file(folder, &source->main));
    char *input = text_format("%s/%s", folder, source->main.name);
    char *output = text_format("%s/instance.so", folder);
    warp_status status = run_compiler(target_option, input, output);
    if (status == WARP_OK)
        status = file_read(output, MOST_FILE_BYTES, (char **)&image->data, &image->bytes);
    free(input);
    free(output);
    return status;
}

warp_status toolchain_compile(const warp_source *source, const char *target_option,
                              warp_blob *image) {
    const char *parent = secure_getenv("TMPDIR");
    char *folder = text_format("%s/peer-XXXXXX", parent && *parent ? parent : "/tmp");
    warp_status status;
    if (mkdtemp(folder)) {
        status = compile_in(folder, source, target_option, image);
        file_remove_tree(folder);
    } else {
        status = warp_fail(WARP_SYSTEM_ERROR, "cannot make %s: %s", folder, strerror(errno));
    }
    free(folder);
    return status;
}
