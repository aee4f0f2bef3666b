/* Compiles with NVRTC or hipRTC. */
#include "gpu.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_OPTIONS = 16 };

/* The compilers do not report their patch level, so their size stands in for it. */
static long long code_generator_bytes(void) {
    Dl_info library;
    struct stat file;
    bool found =
        dladdr(vendor_compiler.code_generator, &library) && stat(library.dli_fname, &file) == 0;
    return found ? file.st_size : 0;
}

warp_status gpu_compiler_identify(warp_device *device) {
    WARP_TRY(vendor_compiler.identify(&device->info));
    char *key = device->toolchain;
    snprintf(key, sizeof device->toolchain, "%s %lld %s", device->info.compiler,
             code_generator_bytes(), device->info.target);
    for (const char *const *option = vendor_compiler.options; *option; option++)
        snprintf(key + strlen(key), sizeof device->toolchain - strlen(key), " %s", *option);
    return WARP_OK;
}

static warp_status create_program(const warp_source *source, vendor_program *program) {
    size_t count = source->include_count;
    const char **texts = calloc(2 * count + 1, sizeof *texts);
    if (!texts)
        return out_of_host_memory();
    const char **names = texts + count;
    for (size_t i = 0; i < count; i++) {
        /* hipRTC refuses an empty file. */
        texts[i] = *source->includes[i].text ? source->includes[i].text : "\n";
        names[i] = source->includes[i].name;
    }
    vendor_compile_error error = vendor_compiler.create(
        program, source->main.text, source->main.name, (int)count, texts, names);
    free((void *)texts);
    return error ? warp_fail(WARP_COMPILE_FAILED, "%s: %s", source->main.name,
                             vendor_compiler.error_text(error))
                 : WARP_OK;
}

static vendor_compile_error compile_for(vendor_program program, const char *target) {
    char target_option[64];
    snprintf(target_option, sizeof target_option, "%s%s", vendor_compiler.target_option, target);
    const char *options[MAX_OPTIONS] = {target_option};
    int count = 1;
    for (const char *const *option = vendor_compiler.options; *option && count < MAX_OPTIONS;)
        options[count++] = *option++;
    return vendor_compiler.compile(program, count, options);
}

static warp_status fail_with_log(vendor_program program, vendor_compile_error error,
                                 const char *name, const char *target) {
    size_t bytes = 0;
    char *log = vendor_compiler.log_bytes(program, &bytes) ? NULL : calloc(bytes + 1, 1);
    bool logged = log && !vendor_compiler.log(program, log) && *log;
    warp_fail(WARP_COMPILE_FAILED, "%s did not compile for %s:\n%s", name, target,
              logged ? log : vendor_compiler.error_text(error));
    free(log);
    return WARP_COMPILE_FAILED;
}

static warp_status take_image(vendor_program program, warp_blob *image) {
    if (vendor_compiler.image_bytes(program, &image->bytes) || image->bytes == 0)
        return warp_fail(WARP_COMPILE_FAILED, "the compiler made no code");
    image->data = malloc(image->bytes);
    if (!image->data)
        return out_of_host_memory();
    vendor_compile_error error = vendor_compiler.image(program, image->data);
    return error ? warp_fail(WARP_COMPILE_FAILED, "%s", vendor_compiler.error_text(error))
                 : WARP_OK;
}

warp_status gpu_compile(warp_device *device, const warp_source *source, warp_blob *image) {
    vendor_program program = NULL;
    WARP_TRY(create_program(source, &program));
    vendor_compile_error error = compile_for(program, device->info.target);
    warp_status status = error
                             ? fail_with_log(program, error, source->main.name, device->info.target)
                             : take_image(program, image);
    (void)vendor_compiler.destroy(&program);
    return status;
}
