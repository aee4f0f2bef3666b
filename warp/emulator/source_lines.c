#include "source_lines.h"

#include "files.h"
#include "process.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern const warp_file warp_headers[];
extern const size_t warp_headers_count;

/* A "path:line" for each frame, to free; NULL on failure. */
static char *look_up_frames(const gpu_launch *launch, const instruction *at, int image) {
    char folder[PATH_MAX], path[PATH_MAX + 16], offsets[MAX_CALL_DEPTH][24];
    if (!realpath("/proc/self/fd", folder))
        return NULL;
    snprintf(path, sizeof path, "%s/%d", folder, image);
    const char *arguments[MAX_CALL_DEPTH + 4] = {"addr2line", "-ie", path};
    for (size_t i = 0; i < MAX_CALL_DEPTH && at->frames[i]; i++) {
        snprintf(offsets[i], sizeof offsets[i], "%tx", at->frames[i] - 1 - launch->code->image);
        arguments[3 + i] = offsets[i];
    }
    bool succeeded = false;
    char *lines = NULL;
    if (process_run(arguments, &succeeded, &lines) == WARP_OK && succeeded)
        return lines;
    free(lines);
    return NULL;
}

static bool is_warp_header(const char *path) {
    for (size_t i = 0; i < warp_headers_count; i++) {
        char name[64];
        snprintf(name, sizeof name, "/%s:", warp_headers[i].name);
        if (strstr(path, name))
            return true;
    }
    return false;
}

static source_place join_places(char *lines) {
    source_place place = {""};
    const char *previous = "";
    for (char *line; (line = strsep(&lines, "\n"));) {
        char *name = strrchr(line, '/'), *remark = strstr(line, " (discriminator");
        if (remark)
            *remark = '\0';
        /* A kernel's outermost frame is its WARP_KERNEL line, of use only when alone. */
        bool outermost = !lines || !*lines;
        if (!name || is_warp_header(line) || (outermost && *previous))
            continue;
        size_t used = strlen(place.text);
        snprintf(place.text + used, sizeof place.text - used, "%s%s", used ? " from " : "",
                 name + 1);
        previous = name;
    }
    return place;
}

source_place source_place_of(const gpu_launch *launch, const instruction *at) {
    const warp_blob *module = &launch->kernel->module->image;
    int image = memfd_create("warp-kernel", MFD_CLOEXEC);
    char *lines = NULL;
    if (image >= 0) {
        if (file_write_all(image, module->data, module->bytes))
            lines = look_up_frames(launch, at, image);
        close(image);
    }
    source_place place =
        lines ? join_places(lines) : (source_place){"a line that addr2line must find"};
    free(lines);
    return place;
}
