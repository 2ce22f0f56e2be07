#include "app/run/ingredients.h"

#include "app/names.h"
#include "app/scene/settings.h"

static bool add(recipe *r, const char *key, const char *value, problem *p)
{
    return (key && value && ARRAY_PUSH(r, ((recipe_item){key, value}))) || OUT_OF_MEMORY(p);
}

static bool add_scene(recipe *r, const scene *s, arena *memory, problem *p)
{
    setting_list list;
    if (!scene_list_settings(&list, s, p))
        return false;
    bool added = true;
    for (size_t i = 0; added && i < list.settings.count; i++)
        added = add(r, arena_printf(memory, "%s", list.settings.items[i].key),
                    arena_printf(memory, "%s", list.settings.items[i].value), p);
    setting_list_free(&list);
    return added;
}

static const char *list_formats(unsigned formats, arena *memory)
{
    const char *list = "";
    for (size_t k = 0; list && format_names[k]; k++)
        if (formats >> k & 1)
            list = arena_printf(memory, "%s%s%s", list, *list ? "," : "", format_names[k]);
    return formats ? list : "none";
}

bool list_ingredients(recipe *r, const options *o, const scene *s, arena *memory, problem *p)
{
    return add_scene(r, s, memory, p) && add(r, "--format", list_formats(o->formats, memory), p) &&
           add(r, "--simd", simd_names[o->scene.simd], p) &&
           (!(o->formats & FORMAT_PNG) ||
            add(r, "--size", arena_printf(memory, "%ux%u", o->width, o->height), p)) &&
           (!o->dump_frame ||
            add(r, "--dump-system", arena_printf(memory, "%u", o->dump_frame), p));
}
