#include "sim/ptx/cubin.h"

#include <elf.h>
#include <stdbool.h>
#include <string.h>

// NVIDIA's sections of attributes. Each attribute has a head; in one format, a body follows it.
enum { SECTION_OF_ATTRIBUTES = SHT_LOPROC, FORMAT_WITH_BODY = 4, REGISTER_COUNT = 0x2f };

struct attribute_head {
    uint8_t format, kind;
    uint16_t body_bytes;
};

struct register_count {
    uint32_t symbol, registers;
};

struct bytes {
    const char *start;
    size_t size;
};

static bool take(struct bytes from, uint64_t offset, void *into, size_t size) {
    if (offset > from.size || size > from.size - offset) return false;
    memcpy(into, from.start + offset, size);
    return true;
}

// Empty if there is no such section, or it lies outside the file.
static struct bytes section_at(struct bytes file, unsigned index, Elf64_Shdr *section) {
    Elf64_Ehdr header;
    if (!take(file, 0, &header, sizeof header) || index >= header.e_shnum ||
        !take(file, header.e_shoff + index * sizeof *section, section, sizeof *section) ||
        section->sh_offset > file.size || section->sh_size > file.size - section->sh_offset) {
        *section = (Elf64_Shdr){0};
    }
    return (struct bytes){file.start + section->sh_offset, section->sh_size};
}

// A section of attributes links to the symbols, and they link to their names.
static bool is_named(struct bytes file, Elf64_Shdr section, uint32_t index, const char *name) {
    struct bytes symbols = section_at(file, section.sh_link, &section);
    struct bytes names = section_at(file, section.sh_link, &section);
    Elf64_Sym symbol;
    size_t length = strlen(name) + 1;
    return take(symbols, index * sizeof symbol, &symbol, sizeof symbol) &&
           symbol.st_name + length <= names.size &&
           memcmp(names.start + symbol.st_name, name, length) == 0;
}

unsigned ptx_cubin_registers(const void *cubin, size_t size, const char *kernel) {
    struct bytes file = {cubin, size};
    Elf64_Ehdr header;
    if (!take(file, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return 0;
    for (unsigned i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        struct bytes attributes = section_at(file, i, &section);
        if (section.sh_type != SECTION_OF_ATTRIBUTES) continue;
        struct attribute_head head;
        for (size_t at = 0; take(attributes, at, &head, sizeof head);) {
            at += sizeof head;
            struct register_count count;
            if (head.kind == REGISTER_COUNT && take(attributes, at, &count, sizeof count) &&
                is_named(file, section, count.symbol, kernel))
                return count.registers;
            if (head.format == FORMAT_WITH_BODY) at += head.body_bytes;
        }
    }
    return 0;
}
