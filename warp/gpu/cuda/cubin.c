/* Reads what `cuobjdump -elf` shows of a kernel. A cubin is an ELF file; this one came from NVRTC
 * or from a sealed cache entry, so its offsets are trusted. */
#include "cubin.h"

#include <elf.h>
#include <string.h>

/* The .nv.info sections are lists of these. */
typedef struct attribute {
    uint8_t format, id;
    uint16_t bytes; /* of `words`, if the format is EIFMT_SVAL; else there are none */
    uint32_t words[];
} attribute;

enum {
    EIFMT_SVAL = 4,
    EIATTR_MAX_THREADS = 0x05,    /* x, y, z */
    EIATTR_MIN_STACK_SIZE = 0x12, /* symbol, bytes */
    EIATTR_REGCOUNT = 0x2f,       /* symbol, registers */
    RESERVED_SHARED_BYTES = 1024
};

static const Elf64_Shdr *section_at(const char *image, size_t index) {
    return (const Elf64_Shdr *)(image + ((const Elf64_Ehdr *)image)->e_shoff) + index;
}

static const Elf64_Shdr *find_section(const char *image, const char *prefix, const char *rest) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    const char *names = image + section_at(image, header->e_shstrndx)->sh_offset;
    for (size_t i = 0; i < header->e_shnum; i++) {
        const char *name = names + section_at(image, i)->sh_name;
        if (strncmp(name, prefix, strlen(prefix)) == 0 && strcmp(name + strlen(prefix), rest) == 0)
            return section_at(image, i);
    }
    return NULL;
}

static const char *symbol_name(const char *image, const Elf64_Shdr *attributes, uint32_t index) {
    const Elf64_Shdr *table = section_at(image, attributes->sh_link);
    const Elf64_Sym *symbols = (const Elf64_Sym *)(image + table->sh_offset);
    return image + section_at(image, table->sh_link)->sh_offset + symbols[index].st_name;
}

/* The words of the first attribute `id` whose first word names `symbol`, if that is given. */
static const uint32_t *find_attribute(const char *image, const Elf64_Shdr *section, uint8_t id,
                                      const char *symbol) {
    for (size_t offset = 0; section && offset < section->sh_size;) {
        const attribute *entry = (const attribute *)(image + section->sh_offset + offset);
        if (entry->format == EIFMT_SVAL && entry->id == id &&
            (!symbol || strcmp(symbol_name(image, section, entry->words[0]), symbol) == 0))
            return entry->words;
        offset += sizeof *entry + (entry->format == EIFMT_SVAL ? entry->bytes : 0);
    }
    return NULL;
}

static size_t static_shared_bytes(const char *image, const char *name) {
    const Elf64_Shdr *shared = find_section(image, ".nv.shared.", name);
    if (!shared)
        return 0;
    /* From sm_90 on, the section starts with the part that the driver reserves. */
    bool has_reserve = find_section(image, ".nv.shared.", "reserved.0") != NULL &&
                       shared->sh_size >= RESERVED_SHARED_BYTES;
    return shared->sh_size - (has_reserve ? RESERVED_SHARED_BYTES : 0);
}

warp_status cubin_read_kernel(warp_kernel *kernel) {
    const char *image = kernel->module->image.data, *name = kernel->name;
    const Elf64_Shdr *all = find_section(image, ".nv.info", "");
    const Elf64_Shdr *own = find_section(image, ".nv.info.", name);
    if (!own)
        return no_such_kernel(kernel);
    const uint32_t *registers = find_attribute(image, all, EIATTR_REGCOUNT, name);
    const uint32_t *stack = find_attribute(image, all, EIATTR_MIN_STACK_SIZE, name);
    const uint32_t *bounds = find_attribute(image, own, EIATTR_MAX_THREADS, NULL);
    if (!registers || !stack)
        return warp_fail(WARP_SYSTEM_ERROR, "the cubin does not state the resources of %s", name);
    kernel->resources =
        (warp_kernel_resources){.registers = registers[1],
                                .static_shared_bytes = static_shared_bytes(image, name),
                                .spill_bytes = stack[1]};
    kernel->max_threads = bounds ? bounds[0] : kernel->module->device->info.max_block_threads;
    return WARP_OK;
}
