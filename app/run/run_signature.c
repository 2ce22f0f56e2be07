#include "app/run/run_signature.h"
#include "app/base/names.h"
#include "app/run/later_changes.h"

#include <string.h>

enum { MAX_NAMED = 4 };

#define PRESETS_KEY "the presets' edition"

void signature_pack(packer *out, const run_signature *r)
{
    pack_u32(out, (uint32_t)r->count);
    for (size_t i = 0; i < r->count; i++) {
        pack_text(out, r->items[i].key);
        pack_text(out, r->items[i].value);
    }
}

bool signature_unpack(unpacker *in, run_signature *r)
{
    for (uint32_t left = unpack_u32(in); left && !in->failed; left--) {
        scene_setting item = {.key = unpack_text(in)};
        item.value = unpack_text(in);
        if (!ARRAY_PUSH(r, item))
            return false;
    }
    return true;
}

// Two signatures are mostly in one order, so the search starts where the last one ended.
static const char *find_value(const run_signature *r, const char *key, size_t *start)
{
    for (size_t step = 0; step < r->count; step++) {
        const size_t i = (*start + step) % r->count;
        if (strcmp(r->items[i].key, key) == 0) {
            *start = i;
            return r->items[i].value;
        }
    }
    return NULL;
}

bool signature_has_released_presets(const run_signature *r)
{
    return !find_value(r, PRESETS_KEY, &(size_t){0});
}

static void name_change(signature_changes *changes, size_t number, const char *key,
                        const char *then, const char *now)
{
    const size_t used = strlen(changes->text);
    char *end = changes->text + used;
    if (number < MAX_NAMED)
        snprintf(end, sizeof changes->text - used, "%s%.80s was %.80s and is now %.80s",
                 number ? ", " : "", key, then ? then : "not set", now ? now : "not set");
    else
        snprintf(end, sizeof changes->text - used, ", and more");
}

signature_changes signature_compare(const run_signature *then, const run_signature *now,
                                    double time)
{
    signature_changes changes = {""};
    size_t count = 0, start = 0;
    for (size_t i = 0; i < then->count && count <= MAX_NAMED; i++) {
        const char *value = find_value(now, then->items[i].key, &start);
        if ((!value || strcmp(value, then->items[i].value) != 0) &&
            !acts_only_after(then, now, then->items[i].key, time))
            name_change(&changes, count++, then->items[i].key, then->items[i].value, value);
    }
    for (size_t i = 0; i < now->count && count <= MAX_NAMED; i++)
        if (!find_value(then, now->items[i].key, &start) &&
            !acts_only_after(then, now, now->items[i].key, time))
            name_change(&changes, count++, now->items[i].key, NULL, now->items[i].value);
    return changes;
}

static bool add(run_signature *r, const char *key, const char *value, problem *p)
{
    return (value && ARRAY_PUSH(r, ((scene_setting){key, value}))) || OUT_OF_MEMORY(p);
}

static const char *list_formats(unsigned formats, arena *memory)
{
    const char *list = "";
    for (size_t k = 0; list && format_names[k]; k++)
        if (formats >> k & 1)
            list = arena_printf(memory, "%s%s%s", list, *list ? "," : "", format_names[k]);
    return formats ? list : "none";
}

bool signature_make(run_signature *r, const options *o, const scene_desc *s, arena *memory,
                    problem *p)
{
    return scene_list_settings(r, s, memory, p) &&
           (s->released_presets || add(r, PRESETS_KEY, "2", p)) &&
           add(r, "--format", list_formats(o->formats, memory), p) &&
           add(r, "--simd", simd_names[o->scene.simd], p) &&
           (!(o->formats & FORMAT_PNG) ||
            add(r, "--size", arena_printf(memory, "%ux%u", o->width, o->height), p)) &&
           (!(o->formats & FORMAT_PNG) || !o->view || add(r, "--view", view_names[o->view], p)) &&
           (!o->dump_frame ||
            add(r, "--dump-system", arena_printf(memory, "%u", o->dump_frame), p));
}
