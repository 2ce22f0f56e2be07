#include "app/io/folder.h"

#include "app/io/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *stem, *extension;
} sequences[] = {
    [FRAME_OBJ] = {"frame", "obj"},
    [FRAME_PNG] = {"frame", "png"},
    [COLLIDER_OBJ] = {"collider", "obj"},
};

static const char *const single_files[] = {STATS_FILE, RUN_FILE, MATRIX_FILE, RHS_FILE,
                                           FILTER_FILE};

file_name sequence_file(sequence kind, uint32_t frame)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%s_%05u.%s", sequences[kind].stem, frame,
             sequences[kind].extension);
    return name;
}

static bool matches(const char *name, const char *ours)
{
    size_t length = strlen(ours);
    return strncmp(name, ours, length) == 0 &&
           (!name[length] || strcmp(name + length, PARTIAL_SUFFIX) == 0);
}

// True only for a name that a run would write, letter for letter.
static bool is_ours(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(single_files); i++)
        if (matches(name, single_files[i]))
            return true;
    uint32_t frame = (uint32_t)strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    for (size_t kind = 0; kind < COUNT_OF(sequences); kind++)
        if (matches(name, sequence_file((sequence)kind, frame).text))
            return true;
    return false;
}

static const char *next_of_ours(DIR *listing)
{
    for (const struct dirent *e = readdir(listing); e; e = readdir(listing))
        if (is_ours(e->d_name))
            return e->d_name;
    return NULL;
}

bool folder_check(const char *folder, bool overwrite, problem *p)
{
    DIR *listing = opendir(folder);
    if (!listing && errno == ENOTDIR)
        return BAD_INPUT(p, "%s: a file is in the way of this folder; give -o another", folder);
    if (!listing)
        return errno == ENOENT || write_failed(folder, p);

    const char *earlier = overwrite ? NULL : next_of_ours(listing);
    bool usable = !earlier || BAD_INPUT(p,
                                        "%s: holds an earlier run (%s); add --overwrite, or give "
                                        "-o another folder",
                                        folder, earlier);
    closedir(listing);
    return usable;
}

static bool make_folders(const char *folder, problem *p)
{
    char path[PATH_MAX];
    if (!join_path(path, folder, "", p))
        return false;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return write_failed(path, p);
        *slash = '/';
    }
    return true;
}

bool folder_prepare(const char *folder, problem *p)
{
    if (!make_folders(folder, p))
        return false;
    DIR *listing = opendir(folder);
    if (!listing)
        return write_failed(folder, p);

    bool cleared = true;
    for (const char *name; cleared && (name = next_of_ours(listing));)
        cleared = unlinkat(dirfd(listing), name, 0) == 0 ||
                  RUN_FAILED(p,
                             "%s/%s: cannot remove: %s; remove it yourself, or give -o another "
                             "folder",
                             folder, name, strerror(errno));
    closedir(listing);
    return cleared;
}
