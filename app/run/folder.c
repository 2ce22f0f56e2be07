#define _GNU_SOURCE // for syncfs
#include "app/run/folder.h"

#include "app/output/stats_csv.h"
#include "app/run/run_json.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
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
    return (is_claimed(f, file->first.text) || (f->has_unlisted_run && has_fixed_name(file))) &&
           (!file->is_frame || file->is_lead || file->frame <= f->last_frame);
}

bool folder_has_list(const output_folder *f)
{
    return is_claimed(f, STATS_FILE);
}

// ---- The lock ----------------------------------------------------------------------------------

static bool cannot_use(const char *path, problem *p)
{
    if (errno == ENOTDIR)
        return BAD_INPUT(p, "%s: a file is in the way of this folder; give -o another", path);
    return write_failed(path, p);
}

// It starts below the deepest that is there already, which may be a drive or a network share.
static bool make_folders(const char *folder, problem *p)
{
    char path[PATH_MAX];
    if (!join_path(path, folder, "", p))
        return false;
    while (*path && access(path, F_OK) != 0) {
        path[strlen(path) - 1] = '\0';
        path[folder_length(path)] = '\0';
    }
    for (size_t end = strlen(path); end < strlen(folder); end++) {
        end += strcspn(folder + end, PATH_SEPARATORS);
        snprintf(path, sizeof path, "%.*s", (int)end, folder);
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return cannot_use(path, p);
    }
    return true;
}

static bool refuse_busy(const output_folder *f, problem *p)
{
    return BAD_INPUT(
        p, "%s: another run is writing to this folder; wait for it, or give -o another folder",
        f->path);
}

// Without O_CREAT among the flags, a missing lock is no failure.
static bool take_lock(output_folder *f, int flags, problem *p)
{
    char path[PATH_MAX];
    if (!join_path(path, f->path, LOCK_FILE, p))
        return false;
    f->lock = open(path, O_RDWR | O_CLOEXEC | flags, 0666);
    if (f->lock < 0 && errno == EEXIST)
        return refuse_busy(f, p);
    if (f->lock < 0)
        return (!flags && errno == ENOENT) || cannot_use(f->path, p);
    f->is_held = true;

    if (flock(f->lock, LOCK_NB | (f->is_shared ? LOCK_SH : LOCK_EX)) != 0)
        return errno == EWOULDBLOCK
                   ? refuse_busy(f, p)
                   : RUN_FAILED(p, "%s: cannot lock: %s; give -o a folder on a disk that has locks",
                                path, strerror(errno));
    errno = read_descriptor(f->lock, SIZE_MAX, &f->claimed);
    if (errno)
        return write_failed(path, p);
    return true;
}

bool folder_hold(output_folder *f, problem *p)
{
    if (f->is_held)
        return true;
    if (!take_lock(f, 0, p))
        return false;
    f->has_unlisted_run = !folder_has_list(f) && stats_csv_is_in(f->path);
    f->last_frame =
        is_claimed(f, RUN_FILE) || f->has_unlisted_run ? run_json_last_frame(f->path) : UINT32_MAX;
    return true;
}

bool folder_make(output_folder *f, problem *p)
{
    return f->is_held ||
           (make_folders(f->path, p) && take_lock(f, O_CREAT | (f->is_shared ? 0 : O_EXCL), p));
}

void folder_release(output_folder *f)
{
    if (f->is_held)
        close(f->lock);
    free(f->claimed.items);
    *f = (output_folder){.path = f->path, .is_shared = f->is_shared};
}

// ---- Its files ---------------------------------------------------------------------------------

static bool is_no_folder(const output_folder *f, const char *name)
{
    char path[PATH_MAX];
    struct stat status;
    return join_path(path, f->path, name, &(problem){0}) && lstat(path, &status) == 0 &&
           !S_ISDIR(status.st_mode);
}

bool folder_visit(const output_folder *f, folder_visitor *visit, const void *context, problem *p)
{
    DIR *listing = opendir(f->path);
    if (!listing)
        return errno == ENOENT || cannot_use(f->path, p);
    bool ok = true;
    for (const struct dirent *e; ok && (e = readdir(listing));) {
        folder_entry entry = {.folder = f, .name = e->d_name, .identity = identify_file(e->d_name)};
        entry.is_ours = is_ours(f, &entry.identity) && is_no_folder(f, e->d_name);
        ok = visit(&entry, context, p);
    }
    closedir(listing);
    return ok;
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

// With a first frame, only the frames from that one on.
static bool remove_entry(const folder_entry *e, const void *first_frame, problem *p)
{
    const uint32_t *first = first_frame;
    const bool goes =
        !first || (e->identity.is_frame && !e->identity.is_lead && e->identity.frame >= *first);
    return !e->is_ours || !goes || folder_remove(e->folder, e->name, p);
}

bool folder_remove_frames(const output_folder *f, uint32_t first, problem *p)
{
    return folder_visit(f, remove_entry, &first, p);
}

static bool remove_if_ours(const output_folder *f, const char *name, problem *p)
{
    const file_identity file = identify_file(name);
    return !is_ours(f, &file) || folder_remove(f, name, p);
}

// The checkpoints go first, so that none outlives the frames that it counts on.
bool folder_clear(output_folder *f, problem *p)
{
    if (!remove_if_ours(f, OLDER_CHECKPOINT_FILE, p) || !remove_if_ours(f, CHECKPOINT_FILE, p) ||
        !folder_visit(f, remove_entry, NULL, p))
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
