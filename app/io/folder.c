#define _GNU_SOURCE // for syncfs
#include "app/io/folder.h"

#include "app/io/stats_csv.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Carries the lock, and lists the names that have been claimed.
#define LOCK_FILE ".tela"

// ---- Whose a file is ---------------------------------------------------------------------------

static bool is_claimed(const output_folder *f, const char *name)
{
    const size_t length = strlen(name);
    for (size_t line = 0, i = 0; i < f->claimed.count; i++) {
        if (f->claimed.items[i] != '\n')
            continue;
        if (i - line == length && memcmp(f->claimed.items + line, name, length) == 0)
            return true;
        line = i + 1;
    }
    return false;
}

// Whether any run could have written it, whatever its cloths were called.
static bool has_fixed_name(const file_identity *file)
{
    static const char *const names[] = {STATS_FILE,      RUN_FILE,         USD_FILE,
                                        MATRIX_FILE,     RHS_FILE,         FILTER_FILE,
                                        CHECKPOINT_FILE, USD_SAMPLES_FILE, OLDER_CHECKPOINT_FILE};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(file->first.text, names[i]) == 0)
            return true;
    return file->is_frame;
}

static bool is_ours(const output_folder *f, const file_identity *file)
{
    return is_claimed(f, file->first.text) || (f->has_unlisted_run && has_fixed_name(file));
}

bool folder_owns(const output_folder *f, const char *path)
{
    char folder[PATH_MAX], file[PATH_MAX];
    if (!realpath(f->path, folder) || !realpath(path, file))
        return false;
    char *slash = strrchr(file, '/');
    *slash = '\0';
    const file_identity identity = identify_file(slash + 1);
    return strcmp(file, folder) == 0 && is_ours(f, &identity);
}

static bool is_among(const claim_list *claims, const file_identity *file)
{
    for (size_t i = 0; i < claims->count; i++)
        if (strcmp(claims->items[i].text, file->first.text) == 0)
            return true;
    return false;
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

static bool take_lock(output_folder *f, folder_hold how, problem *p)
{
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
    errno = read_file(path, SIZE_MAX, &f->claimed);
    return !errno || write_failed(path, p);
}

bool folder_take(output_folder *f, folder_hold how, problem *p)
{
    if (!f->is_held && !take_lock(f, how, p))
        return false;
    f->has_unlisted_run = !is_claimed(f, STATS_FILE) && stats_csv_is_in(f->path);
    return true;
}

void folder_release(output_folder *f)
{
    if (f->is_held)
        close(f->lock);
    free(f->claimed.items);
    *f = (output_folder){.path = f->path};
}

// ---- Its files ---------------------------------------------------------------------------------

// With no claims it finds a finished file of ours, and otherwise someone else's that they name.
static bool find_file(const output_folder *f, const claim_list *claims, file_name *name, problem *p)
{
    *name->text = '\0';
    DIR *listing = opendir(f->path);
    if (!listing)
        return errno == ENOENT || cannot_use(f->path, p);
    for (const struct dirent *e; !*name->text && (e = readdir(listing));) {
        const file_identity file = identify_file(e->d_name);
        if (is_ours(f, &file) ? !claims && !file.is_partial : claims && is_among(claims, &file))
            snprintf(name->text, sizeof name->text, "%s", e->d_name);
    }
    closedir(listing);
    return true;
}

bool folder_find_earlier(const output_folder *f, file_name *name, problem *p)
{
    return find_file(f, NULL, name, p);
}

bool folder_check_claims(const output_folder *f, const claim_list *claims, problem *p)
{
    file_name name;
    return find_file(f, claims, &name, p) &&
           (!*name.text ||
            BAD_INPUT(p,
                      "%s/%s: tela did not write this file, and will not replace it; move it "
                      "away, or give -o another folder",
                      f->path, name.text));
}

bool folder_claim(output_folder *f, const claim_list *claims, problem *p)
{
    const size_t end = f->claimed.count;
    for (size_t i = 0; i < claims->count; i++) {
        const char *name = claims->items[i].text;
        if (!is_claimed(f, name) &&
            (!bytes_append(&f->claimed, name, strlen(name)) || !bytes_append(&f->claimed, "\n", 1)))
            return OUT_OF_MEMORY(p);
    }
    f->has_unlisted_run = false;
    return append_whole(f->lock, end, f->claimed.items + end, f->claimed.count - end) ||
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
    for (const struct dirent *e; removed && (e = readdir(listing));) {
        const file_identity file = identify_file(e->d_name);
        if (is_ours(f, &file) && (all || (file.is_frame && file.frame >= first_frame)))
            removed = folder_remove(f, e->d_name, p);
    }
    closedir(listing);
    return removed;
}

bool folder_remove_frames(const output_folder *f, uint32_t first, problem *p)
{
    return remove_files(f, false, first, p);
}

static bool remove_if_ours(const output_folder *f, const char *name, problem *p)
{
    const file_identity file = identify_file(name);
    return !is_ours(f, &file) || folder_remove(f, name, p);
}

// The checkpoints go first, so that none outlives the frames that it vouches for.
bool folder_clear(output_folder *f, problem *p)
{
    if (!remove_if_ours(f, OLDER_CHECKPOINT_FILE, p) || !remove_if_ours(f, CHECKPOINT_FILE, p) ||
        !remove_files(f, true, 0, p))
        return false;
    f->claimed.count = 0;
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
