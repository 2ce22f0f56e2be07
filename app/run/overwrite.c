#define _GNU_SOURCE // for tdestroy
#include "app/run/overwrite.h"

#include <errno.h>
#include <search.h>
#include <string.h>
#include <unistd.h>

// ---- Inputs ------------------------------------------------------------------------------------

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

// A pattern, or the name of a bundled scene, has no real path.
static bool protect(overwrite_policy *t, const char *path, problem *p)
{
    char *real = realpath(path, NULL);
    if (!real)
        return errno != ENOMEM || OUT_OF_MEMORY(p);
    char **kept = tsearch(real, &t->inputs, compare_paths);
    if (!kept || *kept != real)
        free(real);
    return kept || OUT_OF_MEMORY(p);
}

bool overwrite_protect_inputs(overwrite_policy *t, const scene_desc *s, problem *p)
{
    bool ok = protect(t, s->name, p);
    for (const scene_input *input = s->inputs; ok && input; input = input->next) {
        file_sequence frames;
        problem ignored;
        char path[PATH_MAX];
        const bool is_pattern = sequence_find(&frames, input->path, "", &ignored);
        ok = protect(t, input->path, p);
        for (uint32_t k = 0; ok && is_pattern && k < frames.count; k++)
            ok = !sequence_path(&frames, frames.first + k, path) || protect(t, path, p);
    }
    return ok;
}

void overwrite_free(overwrite_policy *t)
{
    tdestroy(t->inputs, free);
    t->inputs = NULL;
}

// ---- Folders -----------------------------------------------------------------------------------

static bool is_not_earlier(const folder_entry *e, const void *why, problem *p)
{
    return !e->is_ours || e->identity.is_partial ||
           BAD_INPUT(p, "%s: %s", e->folder->path, (const char *)why);
}

bool overwrite_check_unused(const output_folder *f, const char *why, problem *p)
{
    return folder_visit(f, is_not_earlier, why, p);
}

static bool is_not_claimed(const folder_entry *e, const void *claims, problem *p)
{
    const claim_list *list = claims;
    for (size_t i = 0; !e->is_ours && i < list->count; i++)
        if (strcmp(list->items[i].text, e->identity.first.text) == 0)
            return BAD_INPUT(p,
                             "%s/%s: tela did not write this file, and will not replace it; move "
                             "it away, or give -o another folder",
                             e->folder->path, e->name);
    return true;
}

bool overwrite_check_claims(const output_folder *f, const claim_list *claims, problem *p)
{
    return folder_visit(f, is_not_claimed, claims, p);
}

static bool can_be_removed(const folder_entry *e, const void *command, problem *p)
{
    if (e->is_ours && access(e->folder->path, W_OK) != 0)
        return write_failed(e->folder->path, p);
    char path[PATH_MAX], real[PATH_MAX];
    if (!join_path(path, e->folder->path, e->name, p))
        return false;
    return !e->is_ours || !realpath(path, real) ||
           !tfind(real, &((const overwrite_policy *)command)->inputs, compare_paths) ||
           BAD_INPUT(
               p,
               "%.1500s: the scene reads this file of an earlier run, which would be removed; "
               "copy it elsewhere, or give -o another folder",
               path);
}

bool overwrite_check(const overwrite_policy *t, output_folder *f, const claim_list *claims,
                     problem *p)
{
    static const char earlier[] =
        "holds an earlier run; add --overwrite or --resume, or give -o another folder";
    return folder_hold(f, p) && (t->may_remove || overwrite_check_unused(f, earlier, p)) &&
           folder_visit(f, can_be_removed, t, p) &&
           (!claims || overwrite_check_claims(f, claims, p));
}

static bool claim_caches(claim_list *claims, const scene_desc *s, problem *p)
{
    for (const scene_cloth *cloth = s->cloths; cloth < s->cloths + s->cloth_count; cloth++) {
        const file_name mesh = cache_mesh_file(cloth->name);
        if (identify_file(mesh.text).is_frame)
            return BAD_INPUT(p, "%s: this cloth's file, %s, would pass for a frame; rename it",
                             cloth->source, mesh.text);
        if (!ARRAY_PUSH(claims, mesh) || !ARRAY_PUSH(claims, cache_file(cloth->name)))
            return OUT_OF_MEMORY(p);
    }
    return true;
}

bool list_claims(claim_list *claims, const options *o, const scene_desc *s, problem *p)
{
    const struct {
        bool is_written;
        file_name name;
    } files[] = {
        {true, {CHECKPOINT_FILE}},
        {true, {OLDER_CHECKPOINT_FILE}},
        {true, frame_file(KEPT_CHECKPOINT, 0)},
        {true, {STATS_FILE}},
        {true, {RUN_FILE}},
        {o->formats & FORMAT_OBJ, frame_file(FRAME_OBJ, 0)},
        {o->formats & FORMAT_PLY, frame_file(FRAME_PLY, 0)},
        {o->formats & FORMAT_PNG, frame_file(FRAME_PNG, 0)},
        {o->formats & FORMAT_OBJ && s->output_lead_in, frame_file(LEAD_OBJ, 0)},
        {o->formats & FORMAT_PLY && s->output_lead_in, frame_file(LEAD_PLY, 0)},
        {o->formats & FORMAT_PNG && s->output_lead_in, frame_file(LEAD_PNG, 0)},
        {o->formats && s->output_colliders, frame_file(COLLIDER_OBJ, 0)},
        {o->formats & FORMAT_USD, {USD_FILE}},
        {o->formats & FORMAT_USD, {USD_SAMPLES_FILE}},
        {o->dump_frame, {MATRIX_FILE}},
        {o->dump_frame, {RHS_FILE}},
        {o->dump_frame, {FILTER_FILE}},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i].is_written && !ARRAY_PUSH(claims, files[i].name))
            return OUT_OF_MEMORY(p);
    return !(o->formats & FORMAT_PC2) || claim_caches(claims, s, p);
}
