/* Who last touched each byte of a region. Pages appear when first marked, and are only as fine as
 * their narrowest access. An access is 1 to 16 bytes, aligned to its size. */
#ifndef EMULATOR_SHADOW_H
#define EMULATOR_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct stamp {
    uint32_t time; /* on its cluster's clock; 0 if there was no access */
    uint32_t block;
    uint16_t thread : 15, atomic : 1;
    uint16_t instruction;
} stamp;

typedef struct shadow {
    struct shadow_page **pages, *marked;
} shadow;

/* Stamps that cover an access in equal shares. */
typedef struct stamp_span {
    stamp *stamps;
    size_t count;
} stamp_span;

/* Empty if nothing near was marked. */
stamp_span shadow_find(const shadow *map, size_t offset, size_t bytes);
/* Stamps for these bytes alone; empty if the host is out of memory. */
stamp_span shadow_claim(shadow *map, size_t region_bytes, size_t offset, size_t bytes);
void shadow_clear(shadow *map);

#endif
