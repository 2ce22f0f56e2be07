#include "app/run/kept_checkpoints.h"

#include <errno.h>
#include <string.h>

enum { MOST_KEPT = 8 };

static bool note_frame(const folder_entry *e, const void *frames, problem *p)
{
    const bool is_kept = e->is_ours && !e->identity.is_partial &&
                         strcmp(e->identity.first.text, frame_file(KEPT_CHECKPOINT, 0).text) == 0;
    return !is_kept || ARRAY_PUSH((frame_list *)frames, e->identity.frame) || OUT_OF_MEMORY(p);
}

static int compare_frames(const void *first, const void *second)
{
    const uint32_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

// Those that this process has added may be past the last frame of the run before it.
bool kept_checkpoints_list(frame_list *frames, const output_folder *f, problem *p)
{
    *frames = (frame_list){0};
    output_folder whole = *f;
    whole.last_frame = UINT32_MAX;
    const bool ok = folder_visit(&whole, note_frame, frames, p);
    if (frames->count > 0)
        qsort(frames->items, frames->count, sizeof *frames->items, compare_frames);
    return ok;
}

// The one whose going leaves the least gap for its age.
static uint32_t most_spare(const frame_list *frames)
{
    const uint32_t *at = frames->items;
    uint32_t spare = at[0];
    double least = 2;
    for (size_t k = 0; k + 1 < frames->count; k++) {
        const double before = k ? at[k - 1] : 0;
        const double gap = (at[k + 1] - before) / (2.0 * at[frames->count - 1] - before);
        spare = gap < least ? at[k] : spare;
        least = gap < least ? gap : least;
    }
    return spare;
}

bool kept_checkpoints_add(const output_folder *f, const char *path, uint32_t frame, problem *p)
{
    char kept[PATH_MAX];
    if (!join_path(kept, f->path, frame_file(KEPT_CHECKPOINT, frame).text, p))
        return false;
    if (rename(path, kept) != 0)
        return errno == ENOENT || write_failed(kept, p);
    frame_list frames;
    const bool ok = kept_checkpoints_list(&frames, f, p) &&
                    (frames.count <= MOST_KEPT ||
                     folder_remove(f, frame_file(KEPT_CHECKPOINT, most_spare(&frames)).text, p));
    free(frames.items);
    return ok;
}
