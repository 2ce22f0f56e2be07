// Starts a scene's simulation, and plays its caches.
#include "app/scene/scene_desc.h"

#include <stdlib.h>

bool library_call(tela_sim *sim, tela_status status, const char *source, problem *p)
{
    if (status == TELA_OK)
        return true;
    if (status == TELA_NO_MEMORY)
        return OUT_OF_MEMORY(p);
    if (status == TELA_INVALID)
        return BAD_INPUT(p, "%s: %s", source, tela_message(sim));
    return RUN_FAILED(p, "%s: %s", source, tela_message(sim));
}

static bool add_track(tela_sim *sim, tela_track_def def, value_keys keys, const char *source,
                      problem *p)
{
    def.size = sizeof def;
    def.keys = keys.keys;
    def.key_count = keys.count;
    return keys.count == 0 || library_call(sim, tela_add_track(sim, &def), source, p);
}

static bool add_tracks_and_maps(tela_sim *sim, tela_id id, const scene_cloth *cloth, problem *p)
{
    bool ok = add_track(sim, (tela_track_def){.quantity = TELA_PRESSURE, .id = id},
                        cloth->pressure_keys, cloth->source, p);
    for (uint32_t k = 0; ok && k <= cloth->region_count; k++)
        ok =
            add_track(sim, (tela_track_def){.quantity = TELA_SHRINK, .id = id, .region = k},
                      k ? cloth->regions[k - 1].shrink_keys : cloth->shrink_keys, cloth->source, p);
    for (uint32_t k = 0; ok && k < cloth->map_count; k++) {
        tela_map_def def = cloth->maps[k].def;
        def.cloth = id;
        ok = library_call(sim, tela_add_map(sim, &def), cloth->maps[k].source, p);
    }
    return ok;
}

// What the pins and regions of one cloth choose from.
typedef struct selection {
    tela_sim *sim;
    tela_id cloth;
    const tela_mesh *given;
    tela_mesh placed;
    bool *is_chosen;  // (vertex_count)
    uint32_t *chosen; // room for every vertex, or every triangle
    double *weights;  // room for any pin's
    problem *problem;
} selection;

static bool reject_empty_box(const selection *c, const char *source, const char *what)
{
    scene_box b = mesh_bounds(&c->placed);
    return BAD_INPUT(c->problem,
                     "%s: the %s; move or widen it: once placed, the cloth spans "
                     "[%.4g, %.4g, %.4g] to [%.4g, %.4g, %.4g]",
                     source, what, b.min[0], b.min[1], b.min[2], b.max[0], b.max[1], b.max[2]);
}

static bool add_pin(const selection *c, const scene_pin *pin)
{
    tela_pin_def def = pin->def;
    def.cloth = c->cloth;
    if (pin->selector == BY_BOX) {
        def.vertices = c->chosen;
        for (uint32_t i = 0; i < c->given->vertex_count; i++)
            if (scene_box_holds(&pin->box, c->placed.positions + 3 * (size_t)i))
                c->chosen[def.vertex_count++] = i;
        if (!def.vertex_count)
            return reject_empty_box(c, pin->source, "pin's box selects no vertex");
    }
    for (uint32_t k = 0; pin->weights && k < def.vertex_count; k++)
        c->weights[k] = pin->weights[def.vertices[k]];
    def.weights = pin->weights ? c->weights : NULL;
    tela_id id;
    return library_call(c->sim, tela_add_pin(c->sim, &def, &id), pin->source, c->problem) &&
           (!pin->cache.path || library_call(c->sim, tela_deform_pin(c->sim, id, pin->first_shape),
                                             pin->source, c->problem));
}

static bool add_region(const selection *c, const scene_region *region)
{
    tela_region_def def = region->def;
    def.fabric = &region->fabric;
    def.cloth = c->cloth;
    def.triangles = c->chosen;
    def.triangle_count =
        scene_region_faces(region, c->given, c->placed.positions, c->is_chosen, c->chosen);
    if (def.triangle_count)
        return library_call(c->sim, tela_add_region(c->sim, &def), region->source, c->problem);
    if (region->selector == BY_BOX)
        return reject_empty_box(c, region->source, "region's box holds no whole face");
    return BAD_INPUT(c->problem, "%s: the region has no face of this cloth; %s", region->source,
                     region->selector == BY_GROUP ? "choose another group, or remove it"
                                                  : "list all the corners of its faces");
}

static bool add_regions_and_pins(tela_sim *sim, tela_id id, const scene_cloth *cloth, problem *p)
{
    const tela_mesh *mesh = &cloth->def.mesh;
    tela_cloth_view view = TELA_SIZED(view);
    if (!library_call(sim, tela_read_cloth(sim, id, &view), cloth->source, p))
        return false;
    arena scratch = {0};
    selection c = {sim, id, mesh, view.mesh, .problem = p};
    c.is_chosen = ARENA_NEW(&scratch, bool, mesh->vertex_count);
    c.chosen = ARENA_NEW(&scratch, uint32_t, (size_t)mesh->vertex_count + mesh->triangle_count);
    size_t most = mesh->vertex_count;
    for (uint32_t i = 0; i < cloth->pin_count; i++)
        most = cloth->pins[i].def.vertex_count > most ? cloth->pins[i].def.vertex_count : most;
    c.weights = ARENA_NEW(&scratch, double, cloth->pin_count ? most : 0);

    bool added = (c.is_chosen && c.chosen && c.weights) || OUT_OF_MEMORY(p);
    for (uint32_t i = 0; added && i < cloth->region_count; i++)
        added = add_region(&c, &cloth->regions[i]);
    for (uint32_t i = 0; added && i < cloth->pin_count; i++)
        added = add_pin(&c, &cloth->pins[i]);
    arena_free(&scratch);
    return added;
}

// Pins come after the colliders, to which they may be attached.
static bool build(tela_sim *sim, const scene_desc *s, problem *p)
{
    if (!library_call(sim, tela_configure(sim, &s->settings), s->name, p) ||
        !add_track(sim, (tela_track_def){.quantity = TELA_GRAVITY}, s->gravity_keys, s->name, p) ||
        !add_track(sim, (tela_track_def){.quantity = TELA_WIND}, s->wind_keys, s->name, p))
        return false;
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        tela_cloth_def def = s->cloths[i].def;
        def.fabric = &s->cloths[i].fabric;
        if (!library_call(sim, tela_add_cloth(sim, &def, NULL), s->cloths[i].source, p))
            return false;
    }
    for (uint32_t i = 0; i < s->collider_count; i++) {
        const scene_collider *collider = &s->colliders[i];
        if (!library_call(sim, tela_add_collider(sim, &collider->def, NULL), collider->source, p) ||
            !add_track(sim, (tela_track_def){.quantity = TELA_FRICTION, .id = i},
                       collider->friction_keys, collider->source, p))
            return false;
    }
    for (tela_id id = 0; id < s->cloth_count; id++)
        if (!add_regions_and_pins(sim, id, &s->cloths[id], p) ||
            !add_tracks_and_maps(sim, id, &s->cloths[id], p))
            return false;
    for (uint32_t i = 0; i < s->tack_count; i++)
        if (!library_call(sim, tela_add_tack(sim, &s->tacks[i].def), s->tacks[i].source, p))
            return false;
    return true;
}

tela_sim *scene_build(const scene_desc *s, problem *p)
{
    tela_sim *sim = tela_create();
    if (sim ? build(sim, s, p) : OUT_OF_MEMORY(p))
        return sim;
    tela_destroy(sim);
    return NULL;
}

tela_sim *scene_start(const scene_desc *s, problem *p)
{
    tela_sim *sim = scene_build(s, p);
    if (!sim || library_call(sim, tela_start(sim), s->name, p))
        return sim;
    tela_destroy(sim);
    return NULL;
}

bool scene_rekey_pins(const scene_desc *s, tela_sim *sim, problem *p)
{
    tela_id id = 0;
    for (const scene_cloth *c = s->cloths; c < s->cloths + s->cloth_count; c++)
        for (uint32_t k = 0; k < c->pin_count; k++)
            if (!library_call(sim, tela_rekey_pin(sim, id++, &c->pins[k].def), c->pins[k].source,
                              p))
                return false;
    return true;
}

static tela_status noted(tela_sim *sim, tela_status status, const char *source, problem *p)
{
    library_call(sim, status, source, p);
    return status;
}

typedef tela_status deformer(tela_sim *sim, tela_id id, const double *positions);

static tela_status play(const scene_cache *cache, double time, deformer *deform, tela_sim *sim,
                        tela_id id, problem *p)
{
    double *positions = calloc(cache->vertex_count, 3 * sizeof *positions);
    tela_status status;
    if (positions ? cache_read(cache, cache_sample_at(cache, time), positions, p)
                  : OUT_OF_MEMORY(p))
        status = noted(sim, deform(sim, id, positions), cache->source, p);
    else
        status = p->kind == PROBLEM_BAD_INPUT ? TELA_INVALID : TELA_NO_MEMORY;
    free(positions);
    return status;
}

tela_status scene_advance(const scene_desc *s, tela_sim *sim, problem *p)
{
    tela_frame_stats now = TELA_SIZED(now);
    tela_status status = noted(sim, tela_get_stats(sim, &now), s->name, p);
    const double from = now.frame / s->settings.fps, to = (now.frame + 1.0) / s->settings.fps;
    for (tela_id id = 0; status == TELA_OK && !now.lead_in && id < s->collider_count; id++) {
        const scene_cache *cache = &s->colliders[id].cache;
        if (cache->path && cache_sample_at(cache, from) != cache_sample_at(cache, to))
            status = play(cache, to, tela_deform_collider, sim, id, p);
    }
    tela_id id = 0;
    for (const scene_cloth *c = s->cloths; !now.lead_in && c < s->cloths + s->cloth_count; c++)
        for (uint32_t k = 0; status == TELA_OK && k < c->pin_count; k++, id++)
            if (c->pins[k].cache.path)
                status = play(&c->pins[k].cache, to, tela_deform_pin, sim, id, p);
    return status == TELA_OK ? noted(sim, tela_advance(sim), s->name, p) : status;
}
