// The values come from the tables of fields. Each text of keys below is what version 0.1 lists, in
// its order, and is frozen, as is the spelling of values. put_later_keys lists any other row.
#include "app/scene/settings.h"

#include "app/base/file.h"
#include "app/base/names.h"
#include "app/scene/checksum.h"
#include "app/scene/measured.h"
#include "app/scene/parts.h"

#include <inttypes.h>

// A struct of the scene, and its table.
typedef struct place {
    setting_list *list;
    arena *memory;
    problem *problem; // checked once, at the end
    const field *fields;
    const void *item;
    unsigned fitted; // keys of its material
    size_t first;    // of its settings in the list
    char path[96];   // such as "cloths.0."
} place;

static place item_of(const place *at, const char *key, uint32_t index, const field *fields,
                     const void *item)
{
    place inner = {at->list, at->memory, at->problem, fields, item, .first = at->list->count};
    snprintf(inner.path, sizeof inner.path, "%.60s%.20s.%u.", at->path, key, index);
    return inner;
}

static void put_text(const place *at, const char *key, const char *value)
{
    scene_setting s = {arena_printf(at->memory, "%s%s", at->path, key),
                       arena_copy_text(at->memory, value)};
    if (!s.key || !s.value || !ARRAY_PUSH(at->list, s))
        (void)OUT_OF_MEMORY(at->problem);
}

// ---- Values ------------------------------------------------------------------------------------

typedef struct spelling {
    char text[256];
} spelling;

// Fifteen digits give back what people type, and seventeen any double.
static spelling spell_numbers(const double *x, int count)
{
    spelling s;
    char *end = stpcpy(s.text, count > 1 ? "[" : "");
    for (int k = 0; k < count; k++) {
        snprintf(end, 32, "%.15g", x[k] == 0 ? 0 : x[k]);
        if (strtod(end, NULL) != x[k])
            snprintf(end, 32, "%.17g", x[k]);
        end = stpcpy(end + strlen(end), k + 1 < count ? ", " : count > 1 ? "]" : "");
    }
    return s;
}

static spelling spell_word(const char *word)
{
    spelling s;
    snprintf(s.text, sizeof s.text, "%s", word ? word : "");
    return s;
}

// Empty for a path, or a key with a reader of its own: those are listed by hand.
static spelling spell(const field *f, const void *value)
{
    static const char *const switch_names[] = {"auto", "true", "false"};
    reader *const read = f->read;
    const double *x = value;
    const uint32_t *n = value;
    if ((read == read_number_or_auto && *x == 0) || (read == read_whole_or_auto && *n == 0))
        return spell_word("auto");
    if (read == read_number || read == read_number_or_auto || read == read_pair)
        return spell_numbers(x, read == read_pair ? 2 : 1);
    if (read == read_vector || read == read_direction)
        return spell_numbers(x, 3);
    if (read == read_whole || read == read_whole_or_auto)
        return spell_numbers(&(double){*n}, 1);
    if (read == read_whole_pair)
        return spell_numbers((double[]){n[0], n[1]}, 2);
    if (read == read_bool)
        return spell_word(*(const bool *)value ? "true" : "false");
    if (read == read_choice || read == read_switch)
        return spell_word((f->choices ? f->choices : switch_names)[*n]);
    return spell_word(read == read_name ? *(const char *const *)value : NULL);
}

// What is too long to spell.
static void put_checksum(const place *at, const char *key, size_t count, const char *things,
                         uint64_t sum)
{
    char text[128];
    snprintf(text, sizeof text, "checksum %016" PRIx64 " (%s: %zu)", sum, things, count);
    put_text(at, key, text);
}

static void put_indices(const place *at, const char *key, const uint32_t *indices, size_t count,
                        const char *things)
{
    put_checksum(at, key, count, things, checksum_indices(0, indices, count));
}

static void put_points(const place *at, const char *key, const double *points, size_t count)
{
    put_checksum(at, key, count, "points", checksum_numbers(0, points, 3 * count));
}

static void put_value_keys(const place *at, const char *name, int width, const value_keys *all)
{
    for (uint32_t k = 0; k < all->count; k++) {
        char path[128];
        snprintf(path, sizeof path, "%.96s.keys", name);
        const place key = item_of(at, path, k, NULL, NULL);
        put_text(&key, "time", spell_numbers(&all->keys[k].time, 1).text);
        put_text(&key, "value", spell_numbers(all->keys[k].value, width).text);
        if (all->keys[k].is_eased)
            put_text(&key, "ease", "smooth");
    }
}

static void put_values(const place *at, const char *key, const double *values, size_t count)
{
    put_checksum(at, key, count, "values", checksum_numbers(0, values, count));
}

// ---- Tables ------------------------------------------------------------------------------------

static bool has_word(const char *words, const char *word)
{
    const size_t length = strlen(word);
    for (const char *c = words; (c = strstr(c, word)); c++)
        if ((c == words || c[-1] == ' ') && (!c[length] || c[length] == ' '))
            return true;
    return false;
}

static bool is_listed(const place *at, const char *key)
{
    for (size_t i = at->first; i < at->list->count; i++)
        if (strcmp(at->list->items[i].key + strlen(at->path), key) == 0)
            return true;
    return false;
}

// The rows named in `keys` or, if that is NULL, those that are neither listed yet nor zero.
static void put_rows(const place *at, const field *fields, const char *item, const char *prefix,
                     const char *keys)
{
    static const double zeros[3];
    for (const field *f = fields; f->key; f++) {
        char key[96];
        snprintf(key, sizeof key, "%s%s%s", prefix, f->key, f->fields ? "." : "");
        if (f->unlisted && !keys)
            continue;
        if (f->keys_offset && !keys)
            put_value_keys(at, key, f->read == read_vector ? 3 : 1,
                           (const value_keys *)(item + f->keys_offset));
        if (f->fields) {
            put_rows(at, f->fields, item + f->offset, key, keys);
        } else if (keys ? has_word(keys, key) : !is_listed(at, key)) {
            const bool is_fitted = fields == material_fields && at->fitted & fit_key(f->key);
            const spelling value = is_fitted ? spell_word("fitted") : spell(f, item + f->offset);
            if (keys || strcmp(value.text, spell(f, zeros).text) != 0)
                put_text(at, key, value.text);
        }
    }
}

static void put_keys(const place *at, const char *keys)
{
    put_rows(at, at->fields, at->item, "", keys);
}

static void put_later_keys(const place *at)
{
    put_rows(at, at->fields, at->item, "", NULL);
}

// ---- The scene ---------------------------------------------------------------------------------

#define PLACEMENT "scale rotate translate "
#define MATERIAL                                                                                   \
    "material.density material.stretch material.shear material.bend material.damping "             \
    "material.thickness material.friction "

static void put_mesh(const place *at, const tela_mesh *m, bool with_positions)
{
    size_t corners = 3 * (size_t)m->triangle_count;
    uint64_t sum = checksum_indices(0, m->triangles, corners);
    if (with_positions)
        sum = checksum_numbers(sum, m->positions, 3 * (size_t)m->vertex_count);
    if (m->uvs)
        sum = checksum_numbers(checksum_indices(sum, m->uv_triangles, corners), m->uvs,
                               2 * (size_t)m->uv_count);
    put_checksum(at, "mesh", m->vertex_count, "vertices", sum);
}

static void put_animation(const place *at, const tela_animation *animation, const bool *eased)
{
    for (uint32_t i = 0; i < animation->key_count; i++) {
        const place key = item_of(at, "keys", i, key_fields, &animation->keys[i]);
        put_keys(&key, "time translate rotate");
        put_later_keys(&key);
        if (eased[i])
            put_text(&key, "ease", "smooth");
    }
    if (animation->has_pivot)
        put_text(at, "pivot", spell_numbers(animation->pivot, 3).text);
}

static void put_cache(const place *at, const char *key, const scene_cache *cache)
{
    if (cache->path) {
        put_checksum(at, key, cache->sample_count, "samples", cache->checksum);
        put_keys(at, "cache_fps cache_start");
    }
}

static void put_pin(place at, uint32_t vertex_count)
{
    const scene_pin *pin = at.item;
    if (pin->selector == BY_BOX)
        put_keys(&at, "box.min box.max");
    else
        put_indices(&at, selector_names[pin->selector], pin->def.vertices, pin->def.vertex_count,
                    "vertices");
    put_keys(&at, pin->def.release >= 0 ? "release stiffness" : "stiffness");
    put_cache(&at, "follow", &pin->cache);
    if (pin->weights)
        put_values(&at, "weights", pin->weights, vertex_count);
    put_later_keys(&at);
    if (pin->def.places)
        put_points(&at, "at", pin->def.places, pin->def.vertex_count);
    if (pin->def.attached)
        put_text(&at, "attach", pin->attach);
    put_animation(&at, &pin->def.animation, pin->def.eased);
}

// The last bits of a fit may differ between machines, so the measurements stand in for its values.
static void put_fit(place *at, const scene_fit *fit)
{
    char text[32];
    snprintf(text, sizeof text, "checksum %016" PRIx64, fit->checksum);
    if (fit->source)
        put_text(at, "material.u3m", text);
    at->fitted = fit->fitted;
}

static void put_region(place at)
{
    const scene_region *region = at.item;
    if (region->selector == BY_BOX)
        put_keys(&at, "box.min box.max");
    else if (region->selector == BY_VERTICES)
        put_indices(&at, "vertices", region->vertices, region->vertex_count, "vertices");
    else
        put_indices(&at, "group", region->def.triangles, region->def.triangle_count, "triangles");
    put_fit(&at, &region->fit);
    put_keys(&at, MATERIAL "shrink");
    put_later_keys(&at);
}

static void put_texture(const place *at, const scene_cloth *cloth)
{
    byte_array bytes = {0};
    int error = read_file(cloth->texture, INT_MAX, &bytes);
    if (error)
        reject_unreadable(cloth->source, "texture", cloth->texture, error, at->problem);
    uint64_t sum = 0;
    for (size_t i = 0; i < bytes.count; i++)
        sum = checksum_word(sum, (unsigned char)bytes.items[i]);
    put_checksum(at, "texture", bytes.count, "bytes", sum);
    free(bytes.items);
}

static uint64_t checksum_chain(uint64_t sum, tela_chain chain, double angle)
{
    return checksum_indices(checksum_numbers(sum, (double[]){chain.count, angle}, 2),
                            chain.vertices, chain.count);
}

static void put_chains(const place *at, const tela_cloth_def *def)
{
    uint64_t seams = 0, folds = 0;
    for (uint32_t i = 0; i < def->chain_seam_count; i++) {
        const tela_seam *s = &def->chain_seams[i];
        seams = checksum_chain(checksum_chain(seams, s->a, s->angle), s->b, 0);
    }
    for (uint32_t i = 0; i < def->fold_count; i++)
        folds = checksum_chain(folds, def->folds[i].line, def->folds[i].angle);
    if (def->chain_seam_count)
        put_checksum(at, "seams.chains", def->chain_seam_count, "seams", seams);
    if (def->fold_count)
        put_checksum(at, "folds", def->fold_count, "folds", folds);
}

static void put_tacks(const place *at, const scene_desc *s)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < s->tack_count; i++) {
        const tela_tack_def *t = &s->tacks[i].def;
        sum = checksum_indices(checksum_indices(sum, t->cloths, 2), t->vertices, 2);
        sum = checksum_numbers(sum, &t->length, 1);
    }
    if (s->tack_count)
        put_checksum(at, "tacks", s->tack_count, "tacks", sum);
}

static void put_cloth(place at)
{
    const scene_cloth *cloth = at.item;
    const tela_cloth_def *def = &cloth->def;
    put_keys(&at, cloth->grid.particles[0] ? "name grid.size grid.particles" : "name");
    if (!cloth->grid.particles[0])
        put_mesh(&at, &def->mesh, true);
    put_fit(&at, &cloth->fit);
    put_keys(&at, PLACEMENT "velocity " MATERIAL "rest");
    put_text(&at, "pattern_scale",
             def->pattern_scale == 0 ? "auto" : spell_numbers(&def->pattern_scale, 1).text);
    put_keys(&at, "weld");
    if (def->seam_count)
        put_checksum(&at, "seams", def->seam_count, "pairs",
                     checksum_indices(0, def->seams, 2 * (size_t)def->seam_count));
    put_keys(&at, "pressure detail.levels detail.max_particles");
    put_later_keys(&at);
    put_chains(&at, def);
    for (const scene_map *m = cloth->maps; m < cloth->maps + cloth->map_count; m++) {
        char key[32];
        snprintf(key, sizeof key, "maps.%s", map_fields[m->def.property].key);
        put_values(&at, key, m->def.values, def->mesh.vertex_count);
    }
    if (def->start)
        put_points(&at, "rest_mesh", def->start, def->mesh.vertex_count);
    if (cloth->has_color)
        put_text(&at, "color", spell_numbers(cloth->color, 3).text);
    if (cloth->texture)
        put_texture(&at, cloth);
    for (uint32_t i = 0; i < cloth->region_count; i++)
        put_region(item_of(&at, "regions", i, region_fields, &cloth->regions[i]));
    for (uint32_t i = 0; i < cloth->pin_count; i++)
        put_pin(item_of(&at, "pins", i, pin_fields, &cloth->pins[i]), def->mesh.vertex_count);
}

static void put_collider(place at)
{
    static const char *const shape_keys[] = {"sphere.center sphere.radius",
                                             "plane.point plane.normal", "box.center box.size",
                                             "capsule.from capsule.to capsule.radius"};
    const scene_collider *collider = at.item;
    const scene_cache *cache = &collider->cache;
    put_keys(&at, "name");
    if (collider->def.shape == TELA_MESH)
        put_mesh(&at, &collider->def.mesh, !cache->path); // a cache replaces the positions
    else
        put_keys(&at, shape_keys[collider->def.shape]);
    put_keys(&at, PLACEMENT "friction offset");
    put_animation(&at, &collider->def.animation, collider->def.eased);
    put_cache(&at, "cache", cache);
    if (collider->def.ignored_count)
        put_indices(&at, "ignore", collider->def.ignored, collider->def.ignored_count, "triangles");
    put_later_keys(&at);
}

bool scene_list_settings(setting_list *list, const scene_desc *s, arena *memory, problem *p)
{
    p->kind = PROBLEM_NONE;
    const place top = {list, memory, p, scene_fields, .item = s};
    put_keys(&top,
             "time.fps time.substeps time.sew time.settle gravity air.density air.drag air.wind "
             "air.gusts contact.self solver.backend solver.precision solver.preconditioner "
             "solver.tolerance solver.warm_start output.scale output.colliders");
    if (s->camera.has_position)
        put_keys(&top, "camera.position");
    put_keys(&top, s->camera.has_target ? "camera.target camera.fov" : "camera.fov");
    put_later_keys(&top);
    for (uint32_t i = 0; i < s->cloth_count; i++)
        put_cloth(item_of(&top, "cloths", i, cloth_fields, &s->cloths[i]));
    for (uint32_t i = 0; i < s->collider_count; i++)
        put_collider(item_of(&top, "colliders", i, collider_fields, &s->colliders[i]));
    put_tacks(&top, s);
    for (uint32_t k = 0; k < s->settings.cut_count; k++) {
        char key[32];
        snprintf(key, sizeof key, "time.cuts.%u", k);
        put_text(&top, key, spell_numbers(&s->settings.cuts[k], 1).text);
    }
    return !p->kind;
}
