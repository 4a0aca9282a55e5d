#include "course/find_program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct path find_program(const char *name) {
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        struct path candidate = path_of("%.*s/%s", length, folder, name);
        if (length && access(candidate.name, X_OK) == 0) return candidate;
        folder += length + (folder[length] == ':');
    }
    return (struct path){0};
}

struct path find_nsight(const struct tools *tools) {
    struct path on_path = find_program("ncu");
    if (on_path.name[0]) return on_path;
    struct path beside = path_of("%s/ncu", path_parent(tools->nvcc.name).name);
    return access(beside.name, X_OK) == 0 ? beside : (struct path){0};
}
