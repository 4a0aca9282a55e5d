#include "packer.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool worked, const char *problem) {
    if (worked) return;
    fprintf(stderr, "cannot make an archive: %s\n", problem);
    exit(EXIT_FAILURE);
}

static la_ssize_t collect(struct archive *archive, void *text, const void *bytes, size_t count) {
    (void)archive;
    text_add_bytes(text, bytes, count);
    return (la_ssize_t)count;
}

static struct packer *start(const char *ending) {
    struct packer *packer = allocate(sizeof *packer);
    *packer = (struct packer){archive_write_new(), .time = 1700000000};
    archive_write_set_format_filter_by_ext(packer->archive, ending);
    archive_write_set_bytes_in_last_block(packer->archive, 1);
    require(archive_write_open(packer->archive, &packer->bytes, NULL, collect, NULL) == ARCHIVE_OK,
            ending);
    return packer;
}

struct packer *pack_zip(void) {
    return start(".zip");
}

struct packer *pack_tgz(void) {
    return start(".tgz");
}

static void add_header(struct packer *packer, const char *name, size_t size, const char *target) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, name);
    archive_entry_set_mode(entry, (target                 ? AE_IFLNK
                                   : ends_with(name, "/") ? AE_IFDIR
                                                          : AE_IFREG) |
                                      0755);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, packer->time, 0);
    if (target) archive_entry_copy_symlink(entry, target);
    require(archive_write_header(packer->archive, entry) >= ARCHIVE_WARN, name);
    archive_entry_free(entry);
}

void pack_bytes(struct packer *packer, const char *name, const struct text *bytes) {
    add_header(packer, name, bytes->length, NULL);
    if (bytes->length) archive_write_data(packer->archive, bytes->bytes, bytes->length);
}

void pack_text(struct packer *packer, const char *name, const char *text) {
    pack_bytes(packer, name, &(struct text){(char *)text, strlen(text), 0});
}

void pack_zeros(struct packer *packer, const char *name, size_t count) {
    static const char zeros[1 << 16];
    add_header(packer, name, count, NULL);
    for (size_t done = 0; done < count; done += sizeof zeros)
        archive_write_data(packer->archive, zeros, sizeof zeros);
}

void pack_link(struct packer *packer, const char *name, const char *target) {
    add_header(packer, name, 0, target);
}

struct text pack_finish(struct packer *packer) {
    archive_write_free(packer->archive);
    struct text bytes = packer->bytes;
    free(packer);
    return bytes;
}

void pack_inside(struct packer *outer, const char *name, struct packer *inner) {
    struct text bytes = pack_finish(inner);
    pack_bytes(outer, name, &bytes);
    text_free(&bytes);
}

struct path pack_save(struct packer *packer, struct path path) {
    struct text bytes = pack_finish(packer), error = {0};
    require(file_write(path.name, &bytes, &error), path.name);
    text_free(&bytes);
    return path;
}
