#include "host_compiler.h"

#include "cache.h"
#include "files.h"
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64, FOLDER_BYTES = PATH_MAX - 512 };

typedef struct command {
    const char *arguments[MAX_ARGUMENTS + 1];
    size_t count;
} command;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const compile_options[] = {"-fPIC", "-pipe", "-x", "c", "-c", NULL};
/* -Bsymbolic keeps a kernel's calls from reaching the program's functions of the same name. */
static const char *const link_options[] = {"-shared", "-Wl,-Bsymbolic", "-lm", NULL};

static const char *variable_or(const char *name, const char *fallback) {
    const char *value = secure_getenv(name);
    return value && *value ? value : fallback;
}

static command compiler_command(void) {
    return (command){{variable_or("WARP_CC", "cc")}, 1};
}

static void append(command *line, const char *const *words) {
    while (*words && line->count < MAX_ARGUMENTS)
        line->arguments[line->count++] = *words++;
}

/* Prints the lines of /proc/cpuinfo on which -march=native depends. */
static void print_processor_model(FILE *out) {
    static const char *const fields[] = {"vendor_id", "cpu family",      "model",   "flags",
                                         "Features",  "CPU implementer", "CPU part"};
    FILE *info = fopen("/proc/cpuinfo", "re");
    if (!info)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, info) > 1)
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            if (strncmp(line, fields[i], strlen(fields[i])) == 0)
                fputs(line, out);
    free(line);
    fclose(info);
}

static warp_status describe_toolchain(warp_device *device, const char *version,
                                      const char *const *options) {
    command line = compiler_command();
    append(&line, options);
    append(&line, compile_options);
    append(&line, link_options);
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return out_of_host_memory();
    errno = 0; /* which alone tells that a line was lost for want of memory */
    for (size_t i = 0; i < line.count; i++)
        fprintf(out, "%s\n", line.arguments[i]);
    print_processor_model(out);
    bool whole = errno != ENOMEM;
    whole &= fclose(out) == 0 && text;
    if (whole) {
        cache_key digest = cache_key_of(version, &(warp_source){.main = {"", text}});
        snprintf(device->toolchain, sizeof device->toolchain, "host %016" PRIx64 "%016" PRIx64,
                 digest.high, digest.low);
    }
    free(text);
    return whole ? WARP_OK : out_of_host_memory();
}

warp_status host_compiler_identify(warp_device *device, const char *const *options) {
    command line = compiler_command();
    append(&line, WORDS("--version"));
    bool succeeded = false;
    char *version = NULL;
    warp_status ran = process_run(line.arguments, &succeeded, &version);
    if (ran == WARP_SYSTEM_ERROR)
        return warp_fail(WARP_NO_DEVICE, "%s; kernels need gcc or clang, which WARP_CC may name",
                         warp_error_message());
    WARP_TRY(ran);
    version[strcspn(version, "\n")] = '\0';
    snprintf(device->info.compiler, sizeof device->info.compiler, "%s", version);
    warp_status status = succeeded ? describe_toolchain(device, version, options)
                                   : warp_fail(WARP_NO_DEVICE, "%s --version failed: %s",
                                               line.arguments[0], version);
    free(version);
    return status;
}

static warp_status fail_on(const char *verb, const char *path) {
    return warp_fail(status_of_errno(errno, WARP_SYSTEM_ERROR), "cannot %s %s: %s", verb, path,
                     strerror(errno));
}

static warp_status write_source(const char *folder, const warp_file *file, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", folder, file->name);
    FILE *out = file_make_parents(path) ? fopen(path, "we") : NULL;
    if (!out)
        return fail_on("write", path);
    bool written = fprintf(out, "#line 1 \"%s\"\n%s\n", file->name, file->text) > 0;
    return fclose(out) == 0 && written ? WARP_OK : fail_on("write", path);
}

static warp_status run_step(const command *line, const char *name) {
    bool succeeded = false;
    char *output = NULL;
    WARP_TRY(process_run(line->arguments, &succeeded, &output));
    warp_status status =
        succeeded ? WARP_OK
                  : warp_fail(WARP_COMPILE_FAILED, "%s did not compile:\n%s", name, output);
    free(output);
    return status;
}

static warp_status read_image(const char *path, warp_blob *image) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_on("read", path);
    warp_status status = file_read_all(descriptor, image) ? WARP_OK : fail_on("read", path);
    close(descriptor);
    return status;
}

static warp_status build_in(const char *folder, const warp_source *source,
                            const char *const *options, warp_blob *image) {
    char sources[FOLDER_BYTES + 16], path[PATH_MAX], object[PATH_MAX], library[PATH_MAX];
    snprintf(sources, sizeof sources, "%s/source", folder);
    snprintf(object, sizeof object, "%s/kernel.o", folder);
    snprintf(library, sizeof library, "%s/kernel.so", folder);
    for (size_t i = 0; i < source->include_count; i++)
        WARP_TRY(write_source(sources, &source->includes[i], path));
    WARP_TRY(write_source(sources, &source->main, path));

    command compile = compiler_command(), link = compiler_command();
    append(&compile, options);
    append(&compile, compile_options);
    append(&compile, WORDS("-I", sources, path, "-o", object));
    append(&link, WORDS(object, "-o", library));
    append(&link, link_options);
    WARP_TRY(run_step(&compile, source->main.name));
    WARP_TRY(run_step(&link, source->main.name));
    return read_image(library, image);
}

warp_status host_compiler_build(const warp_source *source, const char *const *options,
                                warp_blob *image) {
    const char *parent = variable_or("TMPDIR", "/tmp");
    char folder[FOLDER_BYTES];
    snprintf(folder, sizeof folder, "%s/warp-XXXXXX", parent);
    if (!mkdtemp(folder))
        return fail_on("make a folder in", parent);
    warp_status status = build_in(folder, source, options, image);
    file_remove_tree(folder);
    return status;
}
