/* The compiler that instantiates this module's library. */
#ifndef PEER_TOOLCHAIN_H
#define PEER_TOOLCHAIN_H

#include "backend.h"

/* The versions and options that shape the code; UNSUPPORTED_FEATURE without a compiler. */
warp_status toolchain_identify(const char **identity);
/* After that has succeeded. */
warp_status toolchain_compile(const warp_source *source, const char *target_option,
                              warp_blob *image);

#endif
