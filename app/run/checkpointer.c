#include "app/run/checkpointer.h"

#include "app/cli/progress.h"
#include "app/run/kept_checkpoints.h"

#include <errno.h>
#include <math.h>
#include <string.h>

// Checkpoints are at least this far apart, and a shorter run never waits for the disk.
#define MIN_INTERVAL_S 10.0

// interval = max(MIN_INTERVAL_S, cost / COST_SHARE)
#define COST_SHARE 0.02

static void set_due(checkpointer *c, double cost_s)
{
    const double asked_s = c->options->checkpoint_interval_s;
    c->due_s =
        clock_seconds() + (asked_s >= 0 ? asked_s : fmax(MIN_INTERVAL_S, cost_s / COST_SHARE));
}

bool checkpointer_open(checkpointer *c, const tela_run_info *info, problem *p)
{
    c->start_s = clock_seconds();
    set_due(c, 0);
    c->next.maker = arena_printf(&c->memory, "tela %s on %s%s", tela_version(), info->device,
                                 info->whole_step ? ", the whole step" : "");
    if (!c->next.maker)
        return OUT_OF_MEMORY(p);
    return signature_make(&c->next.signature, c->options, c->scene, &c->memory, p);
}

static void free_found(checkpointer *c)
{
    checkpoint_free(&c->found);
    free(c->found_bytes.items);
    c->found_bytes = (byte_array){0};
}

void checkpointer_free(checkpointer *c)
{
    free_found(c);
    checkpoint_free(&c->next);
    arena_free(&c->memory);
}

// ---- Writing -----------------------------------------------------------------------------------

static bool write_newest(const checkpointer *c, const checkpoint *contents, problem *p)
{
    whole_file file;
    if (!whole_file_open(&file, c->folder->path, CHECKPOINT_FILE, p))
        return false;
    if (checkpoint_write(file.stream, contents))
        return whole_file_close(&file, p);
    whole_file_abandon(&file);
    return OUT_OF_MEMORY(p);
}

// The last one becomes the older first, so a valid one is left wherever this is cut short.
static bool write_next(checkpointer *c, problem *p)
{
    char newest[PATH_MAX], older[PATH_MAX];
    if (!join_path(newest, c->folder->path, CHECKPOINT_FILE, p) ||
        !join_path(older, c->folder->path, OLDER_CHECKPOINT_FILE, p))
        return false;
    if (c->older_frame > 0 && !kept_checkpoints_add(c->folder, older, c->older_frame, p))
        return false;
    if (rename(newest, older) != 0 && errno != ENOENT)
        return write_failed(older, p);
    c->older_frame = c->newest_frame;
    c->newest_frame = c->next.tally.frames;
    return write_newest(c, &c->next, p);
}

bool checkpointer_write_first(checkpointer *c, const run_tally *tally, problem *p)
{
    c->next.tally = *tally;
    c->next.output.stats = "";
    return write_next(c, p);
}

bool checkpointer_is_due(const checkpointer *c)
{
    return clock_seconds() >= c->due_s;
}

// The frames reach the disk before the checkpoint that counts on them, in case the power fails.
bool checkpointer_write(checkpointer *c, const run_tally *tally, frame_writer *frames, problem *p)
{
    const double start_s = clock_seconds();
    tela_checkpoint state = TELA_SIZED(state);
    if (!frame_writer_mark(frames, &c->next.output, p) ||
        !library_call(c->sim, tela_save(c->sim, &state), c->scene->name, p) ||
        (start_s - c->start_s >= MIN_INTERVAL_S && !folder_sync(c->folder, p)))
        return false;
    c->next.tally = *tally;
    c->next.state = state.bytes;
    c->next.state_size = state.byte_count;
    if (!write_next(c, p))
        return false;
    set_due(c, clock_seconds() - start_s);
    return true;
}

// ---- Resuming ----------------------------------------------------------------------------------

bool checkpointer_finds_released_presets(const char *folder)
{
    static const char *const names[] = {CHECKPOINT_FILE, OLDER_CHECKPOINT_FILE};
    bool is_valid = false, is_released = false;
    for (size_t k = 0; !is_valid && k < COUNT_OF(names); k++) {
        char path[PATH_MAX];
        problem ignored;
        byte_array bytes = {0};
        checkpoint stored = {0};
        is_valid = join_path(path, folder, names[k], &ignored) &&
                   !read_file(path, SIZE_MAX, &bytes) &&
                   checkpoint_unpack(&stored, bytes.items, bytes.count) == CHECKPOINT_OK;
        is_released = is_valid && signature_has_released_presets(&stored.signature);
        checkpoint_free(&stored);
        free(bytes.items);
    }
    return is_released;
}

static bool check_request(const checkpointer *c, problem *p)
{
    const signature_changes changes = signature_compare(
        &c->found.signature, &c->next.signature, c->found.tally.frames / c->scene->settings.fps);
    if (*changes.text)
        return BAD_INPUT(p, "%s: cannot resume, as %s; undo that, or start again with --overwrite",
                         c->folder->path, changes.text);
    if (c->found.tally.frames > c->scene->frames)
        return BAD_INPUT(p,
                         "%s: cannot resume, as the run has reached frame %u and time.frames is "
                         "%u; ask for more, or start again with --overwrite",
                         c->folder->path, c->found.tally.frames, c->scene->frames);
    return true;
}

// A checkpoint that cannot be used is no failure, since another may do.
#define SKIP(path, format, ...)                                                                    \
    (fprintf(stderr, "%s: warning: " format "; passing over this checkpoint\n", path,              \
             __VA_ARGS__),                                                                         \
     true)

static bool restore_found(checkpointer *c, const char *path, problem *p)
{
    const checkpoint *found = &c->found;
    const mark_list *marks = &found->output.marks;
    for (size_t i = 0; i < marks->count; i++)
        if (!file_mark_holds(&marks->items[i], c->folder->path))
            return SKIP(path, "%s has since been damaged or removed", marks->items[i].name);

    const tela_status status =
        found->state_size ? tela_restore(c->sim, found->state, found->state_size) : TELA_OK;
    if (status == TELA_INVALID)
        return SKIP(path, "%s", tela_message(c->sim));
    if (!library_call(c->sim, status, path, p) || !scene_rekey_pins(c->scene, c->sim, p))
        return false;
    if (found->state_size && strcmp(found->maker, c->next.maker) != 0)
        fprintf(stderr,
                "%s: warning: made by %s, and this is %s; the frames to come may differ from an "
                "unbroken run's\n",
                path, found->maker, c->next.maker);
    c->has_found = true;
    return true;
}

static bool is_too_late(const checkpointer *c)
{
    return c->options->goes_back && c->found.tally.frames > c->options->from_frame;
}

// It does nothing once one has been found.
static bool try_checkpoint(checkpointer *c, const char *name, problem *p)
{
    if (c->has_found)
        return true;
    free_found(c);
    char path[PATH_MAX];
    if (!join_path(path, c->folder->path, name, p))
        return false;
    const int error = read_file(path, SIZE_MAX, &c->found_bytes);
    if (error == ENOMEM)
        return OUT_OF_MEMORY(p);
    if (error)
        return error == ENOENT || SKIP(path, "cannot read: %s", strerror(error));

    switch (checkpoint_unpack(&c->found, c->found_bytes.items, c->found_bytes.count)) {
    case CHECKPOINT_OK:
        return is_too_late(c) || (check_request(c, p) && restore_found(c, path, p));
    case CHECKPOINT_DAMAGED:
        return SKIP(path, "%s", "the file is damaged");
    case CHECKPOINT_TOO_NEW:
        return BAD_INPUT(p, "%s: made by a later version of tela; resume with that one", path);
    default:
        return OUT_OF_MEMORY(p);
    }
}

// A later checkpoint still says what the run was, and so stands in for its first.
static bool go_back_to_start(checkpointer *c, problem *p)
{
    if (c->has_found || !try_checkpoint(c, CHECKPOINT_FILE, p))
        return c->has_found;
    if (!is_too_late(c))
        return true;
    c->found.tally = (run_tally){.start_crossings = c->found.tally.start_crossings};
    c->found.output.stats = "";
    c->found.output.marks.count = c->found.state_size = 0;
    return c->has_found = check_request(c, p);
}

static bool go_back(checkpointer *c, problem *p)
{
    frame_list kept;
    bool ok = kept_checkpoints_list(&kept, c->folder, p);
    for (size_t k = kept.count; ok && k-- > 0;)
        if (kept.items[k] <= c->options->from_frame)
            ok = try_checkpoint(c, frame_file(KEPT_CHECKPOINT, kept.items[k]).text, p);
    free(kept.items);
    return ok && go_back_to_start(c, p);
}

bool checkpointer_resume(checkpointer *c, problem *p)
{
    if (!try_checkpoint(c, CHECKPOINT_FILE, p))
        return false;
    c->found_older = !c->has_found;
    if (!try_checkpoint(c, OLDER_CHECKPOINT_FILE, p) || (c->options->goes_back && !go_back(c, p)))
        return false;
    if (!c->has_found)
        free_found(c);
    return true;
}

bool checkpointer_drop_invalid(checkpointer *c, problem *p)
{
    c->newest_frame = c->found.tally.frames;
    return !c->found_older ||
           (write_newest(c, &c->found, p) && folder_remove(c->folder, OLDER_CHECKPOINT_FILE, p));
}
