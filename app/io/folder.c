#define _GNU_SOURCE // for syncfs
#include "app/io/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Carries the lock, and lists the files that are named after cloths.
#define LOCK_FILE ".tela"

// ---- Names -------------------------------------------------------------------------------------

static const struct {
    const char *stem, *extension;
} sequences[] = {
    [FRAME_OBJ] = {"frame", "obj"},
    [FRAME_PLY] = {"frame", "ply"},
    [FRAME_PNG] = {"frame", "png"},
    [COLLIDER_OBJ] = {"collider", "obj"},
};

static const char *const single_files[] = {
    STATS_FILE,  RUN_FILE,        USD_FILE,         MATRIX_FILE,          RHS_FILE,
    FILTER_FILE, CHECKPOINT_FILE, USD_SAMPLES_FILE, OLDER_CHECKPOINT_FILE};

file_name sequence_file(sequence kind, uint32_t frame)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%s_%05u.%s", sequences[kind].stem, frame,
             sequences[kind].extension);
    return name;
}

// Letter for letter, whether the file is finished or not.
static bool matches(const char *name, const char *ours, size_t length)
{
    return strncmp(name, ours, length) == 0 &&
           (!name[length] || strcmp(name + length, PARTIAL_SUFFIX) == 0);
}

static bool is_frame_from(const char *name, uint32_t first)
{
    const uint32_t frame = (uint32_t)strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    for (size_t kind = 0; kind < COUNT_OF(sequences); kind++) {
        const file_name ours = sequence_file((sequence)kind, frame);
        if (matches(name, ours.text, strlen(ours.text)))
            return frame >= first;
    }
    return false;
}

bool is_fixed_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(single_files); i++)
        if (matches(name, single_files[i], strlen(single_files[i])))
            return true;
    return is_frame_from(name, 0);
}

static bool is_ours(const output_folder *f, const char *name)
{
    for (size_t line = 0, i = 0; i < f->named.count; i++) {
        if (f->named.items[i] != '\n')
            continue;
        if (matches(name, f->named.items + line, i - line))
            return true;
        line = i + 1;
    }
    return is_fixed_name(name);
}

// ---- The lock ----------------------------------------------------------------------------------

static bool cannot_use(const char *path, problem *p)
{
    if (errno == ENOTDIR)
        return BAD_INPUT(p, "%s: a file is in the way of this folder; give -o another", path);
    return write_failed(path, p);
}

static bool make_folders(const char *folder, problem *p)
{
    char path[PATH_MAX];
    if (!join_path(path, folder, "", p))
        return false;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return cannot_use(path, p);
        *slash = '/';
    }
    return true;
}

bool folder_take(output_folder *f, folder_hold how, problem *p)
{
    if (f->is_held)
        return true;
    char path[PATH_MAX];
    const bool makes = how != HOLD_IF_USED;
    if (!join_path(path, f->path, LOCK_FILE, p) || (makes && !make_folders(f->path, p)))
        return false;
    f->lock = open(path, O_RDWR | O_CLOEXEC | (makes ? O_CREAT : 0), 0666);
    if (f->lock < 0)
        return (!makes && errno == ENOENT) || cannot_use(f->path, p);
    f->is_held = true;

    if (flock(f->lock, LOCK_NB | (how == HOLD_SHARED ? LOCK_SH : LOCK_EX)) != 0)
        return errno == EWOULDBLOCK
                   ? BAD_INPUT(p,
                               "%s: another run is writing to this folder; wait for it, or give "
                               "-o another folder",
                               f->path)
                   : RUN_FAILED(p, "%s: cannot lock: %s; give -o a folder on a disk that has locks",
                                path, strerror(errno));
    errno = read_file(path, SIZE_MAX, &f->named);
    return !errno || write_failed(path, p);
}

void folder_release(output_folder *f)
{
    if (f->is_held)
        close(f->lock);
    free(f->named.items);
    *f = (output_folder){.path = f->path};
}

// ---- Its files ---------------------------------------------------------------------------------

static bool is_partial(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, PARTIAL_SUFFIX) == 0;
}

bool folder_find_earlier(const output_folder *f, char name[NAME_MAX + 1], problem *p)
{
    *name = '\0';
    DIR *listing = opendir(f->path);
    if (!listing)
        return errno == ENOENT || cannot_use(f->path, p);
    for (const struct dirent *e; !*name && (e = readdir(listing));)
        if (is_ours(f, e->d_name) && !is_partial(e->d_name))
            snprintf(name, NAME_MAX + 1, "%s", e->d_name);
    closedir(listing);
    return true;
}

bool folder_check_name(const output_folder *f, const char *name, problem *p)
{
    char path[PATH_MAX];
    struct stat status;
    if (!join_path(path, f->path, name, p))
        return false;
    return is_ours(f, name) || lstat(path, &status) != 0 ||
           BAD_INPUT(p,
                     "%s: tela did not write this file, and will not replace it; rename the "
                     "cloth, or give -o another folder",
                     path);
}

bool folder_add_name(output_folder *f, const char *name, problem *p)
{
    const size_t end = f->named.count;
    if (is_ours(f, name))
        return true;
    if (!bytes_append(&f->named, name, strlen(name)) || !bytes_append(&f->named, "\n", 1))
        return OUT_OF_MEMORY(p);
    return append_whole(f->lock, end, f->named.items + end, f->named.count - end) ||
           write_failed(f->path, p);
}

bool folder_remove(const output_folder *f, const char *name, problem *p)
{
    char path[PATH_MAX];
    return join_path(path, f->path, name, p) &&
           (unlink(path) == 0 || errno == ENOENT ||
            RUN_FAILED(p, "%s: cannot remove: %s; remove it yourself, or give -o another folder",
                       path, strerror(errno)));
}

static bool remove_files(const output_folder *f, bool all, uint32_t first_frame, problem *p)
{
    DIR *listing = opendir(f->path);
    if (!listing)
        return write_failed(f->path, p);
    bool removed = true;
    for (const struct dirent *e; removed && (e = readdir(listing));)
        if (all ? is_ours(f, e->d_name) : is_frame_from(e->d_name, first_frame))
            removed = folder_remove(f, e->d_name, p);
    closedir(listing);
    return removed;
}

bool folder_remove_frames(const output_folder *f, uint32_t first, problem *p)
{
    return remove_files(f, false, first, p);
}

// The checkpoints go first, so that none outlives the frames that it vouches for.
bool folder_clear(output_folder *f, problem *p)
{
    if (!folder_remove(f, OLDER_CHECKPOINT_FILE, p) || !folder_remove(f, CHECKPOINT_FILE, p) ||
        !remove_files(f, true, 0, p))
        return false;
    f->named.count = 0;
    return ftruncate(f->lock, 0) == 0 || write_failed(f->path, p);
}

bool folder_discard(output_folder *f, problem *p)
{
    if (!folder_clear(f, p) || !folder_remove(f, LOCK_FILE, p))
        return false;
    folder_release(f);
    rmdir(f->path);
    return true;
}

bool folder_sync(const output_folder *f, problem *p)
{
    return syncfs(f->lock) == 0 || write_failed(f->path, p);
}
