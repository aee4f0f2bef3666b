#include "shadow.h"

#include <stdlib.h>

enum { PAGE_BYTES = 1024 };

typedef struct shadow_page {
    unsigned shift; /* a stamp covers 2^shift bytes */
    stamp *stamps;
    struct shadow_page *next;
} shadow_page;

stamp_span shadow_find(const shadow *map, size_t offset, size_t bytes) {
    const shadow_page *page = map->pages ? map->pages[offset / PAGE_BYTES] : NULL;
    if (!page)
        return (stamp_span){0};
    return (stamp_span){page->stamps + (offset % PAGE_BYTES >> page->shift),
                        ((bytes - 1) >> page->shift) + 1};
}

static bool refine(shadow_page *page, unsigned shift) {
    stamp *finer = calloc(PAGE_BYTES >> shift, sizeof *finer);
    if (!finer)
        return false;
    for (size_t i = 0; page->stamps && i < (size_t)PAGE_BYTES >> shift; i++)
        finer[i] = page->stamps[i >> (page->shift - shift)];
    free(page->stamps);
    page->stamps = finer;
    page->shift = shift;
    return true;
}

stamp_span shadow_claim(shadow *map, size_t region_bytes, size_t offset, size_t bytes) {
    if (!map->pages && !(map->pages = calloc(region_bytes / PAGE_BYTES + 1, sizeof(void *))))
        return (stamp_span){0};
    shadow_page **page = &map->pages[offset / PAGE_BYTES];
    if (!*page) {
        if (!(*page = malloc(sizeof **page)))
            return (stamp_span){0};
        **page = (shadow_page){.next = map->marked};
        map->marked = *page;
    }
    unsigned shift = (unsigned)__builtin_ctzll(bytes);
    if ((!(*page)->stamps || shift < (*page)->shift) && !refine(*page, shift))
        return (stamp_span){0};
    return shadow_find(map, offset, bytes);
}

void shadow_clear(shadow *map) {
    for (shadow_page *page = map->marked, *next; page; page = next) {
        next = page->next;
        free(page->stamps);
        free(page);
    }
    free(map->pages);
    *map = (shadow){0};
}
