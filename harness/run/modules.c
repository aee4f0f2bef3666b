#include "run/modules.h"

#include "support/memory.h"

#include <dlfcn.h>
#include <libgen.h>
#include <reduce.h>
#include <stdlib.h>

/* An address inside libreduce gives its folder away. */
char *module_path(const char *name) {
    Dl_info library = {.dli_fname = ""};
    dladdr(reduce_op_name(REDUCE_SUM), &library);
    char *library_path = text_copy(library.dli_fname);
    char *path = text_format("%s/lib%s.so", dirname(library_path), name);
    free(library_path);
    return path;
}
