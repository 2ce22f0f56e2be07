#include "sim/world/world.h"

#include "sim/forces/hysteresis.h"
#include "sim/forces/membrane.h"
#include "sim/model/placing.h"
#include "sim/world/attributes.h"
#include "sim/world/residence.h"

#include <stdarg.h>
#include <stdio.h>

tela_status world_fail(world *w, tela_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(w->message, sizeof w->message, format, arguments);
    va_end(arguments);
    return status;
}

tela_status world_check_workers(world *w, const char *failure)
{
    return failure ? world_fail(w, TELA_DEVICE_FAILED, "%s: %s", master_device(w->system.workers),
                                failure)
                   : TELA_OK;
}

static void free_for_topology(world *w)
{
    residence_leave(w);
    pool_free(&w->stitches.memory);
    pool_free(&w->gas.memory);
    contact_free(&w->contact);
    w->contact = (contact){0};
    dynamic_blocks_free(&w->blocks);
    w->blocks = (dynamic_blocks){0};
    forces_free(&w->forces);
    model_free(&w->model);
    pool_free(&w->sums.memory);
}

tela_status world_install(world *w, model *m, contact_cache *cache)
{
    state *s = &w->state;
    free_for_topology(w);
    w->model = *m;
    *m = (model){0};
    const instant now = state_instant(s, w->scene, s->progress);
    w->trial =
        (trial){.scene = w->scene,
                .model = &w->model,
                .state = s,
                .colliders = w->colliders,
                .collider_count = (uint32_t)w->scene->colliders.count,
                .may_touch = w->scene->colliders.count > 0 || w->scene->settings.self_contact,
                .gravity = scene_gravity(w->scene, now.time),
                .origin = w->scene->origin,
                .system = &w->system,
                .threads = w->config.threads,
                .from = now,
                .to = now,
                .x = s->x,
                .v = s->v,
                .next_x = s->next_x,
                .next_v = s->next_v,
                .pinned = s->pinned};
    w->pins.trial = &w->trial;
    w->loads.pins = &w->pins;
    w->loads.forces = &w->forces;
    w->loads.filter = w->trial.may_touch ? &w->contact.filter : NULL;
    if (!sums_build(&w->sums, &w->trial, &w->forces) || !stitches_build(&w->stitches, &w->trial) ||
        !forces_build(&w->forces, &w->model, &w->system, &w->config) ||
        (w->model.has_hysteresis && !hysteresis_attach(&w->forces, s)) ||
        !gas_build(&w->gas, &w->trial, &w->forces) || !dynamic_blocks_build(&w->blocks, &w->forces))
        return world_out_of_memory(w);
    if (w->model.has_hysteresis)
        hysteresis_start(&w->forces);
    bool reads_charts = w->model.can_tear;
    for (uint32_t k = 0; k < w->model.cloth_count; k++)
        reads_charts |= cloth_has_detail(w->model.cloths[k].cloth);
    if (!reads_charts)
        model_drop_charts(&w->model);
    contact_build(&w->contact, &w->trial, cache);
    if (w->contact.out_of_memory)
        return world_out_of_memory(w);
    return world_check_workers(w, master_wait(w->system.workers));
}

void world_start_stress(world *w)
{
    for (uint32_t face = 0; face < w->model.face_count; face++)
        w->state.stress[face] = to_float4(membrane_response(&w->model, face, w->state.x, 0).stress);
}

tela_status world_build_colliders(world *w)
{
    const scene *described = w->scene;
    state *s = &w->state;
    w->colliders = POOL_NEW(&w->memory, collider_geometry, described->colliders.count);
    w->pins.overshot = POOL_NEW(&w->memory, uint32_t, 1);
    bool ok = !w->memory.failed;
    for (size_t k = 0; ok && k < described->colliders.count; k++)
        ok = collider_build(&w->colliders[k], &described->colliders.items[k].shape, &w->memory);
    const trial at_rest = {.scene = described,
                           .state = s,
                           .colliders = w->colliders,
                           .collider_count = ok ? (uint32_t)described->colliders.count : 0};
    const instant first = state_instant(s, described, 0);
    trial_place_colliders(&at_rest, first, first);
    return ok ? TELA_OK : world_out_of_memory(w);
}

tela_status world_start(world *w)
{
    const scene *described = w->scene;
    state *s = &w->state;
    model m = {0};
    const bool ok = model_build(&m, described, s) &&
                    attributes_allocate(state_attributes, s, &m, &s->attribute_memory);
    for (uint32_t i = 0; ok && i < m.particle_count; i++)
        s->x[i] = pose_apply(&m.cloths[m.particle_cloth[i]].cloth->placed, m.rest[i]);
    double thickest = 0;
    for (uint32_t k = 0; ok && k < m.cloth_count; k++)
        thickest = max_d(thickest, m.cloths[k].material->thickness);
    for (size_t k = 0; ok && k < described->colliders.count; k++)
        w->colliders[k].widest_gap = collider_gap(&w->colliders[k], thickest);
    const tela_status status =
        ok ? world_install(w, &m, &(contact_cache){0}) : world_out_of_memory(w);
    model_free(&m);
    return status;
}

// What has become of each particle. NULL if there is no memory.
static uint32_t *renumber(const model *before, const model *after, pool *memory)
{
    uint32_t *numbers = POOL_NEW(memory, uint32_t, before->particle_count);
    for (uint32_t i = 0; numbers && i < before->particle_count; i++)
        numbers[i] =
            range_particle(&after->cloths[before->particle_cloth[i]], before->particle_node[i]);
    return numbers;
}

static void turn_friction(contact_cache *cache, const model *m, const pose *jumps)
{
    for (cached_contact *c = cache->contacts.items;
         c < cache->contacts.items + cache->contacts.count; c++) {
        int k = 0;
        while (k < 3 && c->points[k] & COLLIDER_POINT)
            k++;
        c->friction_force =
            mat3_apply(jumps[m->particle_cloth[c->points[k]]].rotation, c->friction_force);
    }
}

tela_status world_rebuild(world *w)
{
    return world_rebuild_after(w, NULL);
}

tela_status world_rebuild_after(world *w, const pose *jumps)
{
    residence_leave(w);
    state before = w->state; // for its attributes
    w->state.attribute_memory = (pool){0};
    pool *scratch = &before.attribute_memory;
    model m = {0};
    contact_cache cache = {0};
    const uint32_t *numbers = NULL;
    const bool ok =
        model_build(&m, w->scene, &before) && (numbers = renumber(&w->model, &m, scratch)) &&
        attributes_allocate(state_attributes, &w->state, &m, &w->state.attribute_memory) &&
        attributes_transfer(state_attributes, &before, &w->model, &w->state, &m, numbers) &&
        contact_save_cache(&w->contact, &cache);
    if (ok && jumps)
        turn_friction(&cache, &w->model, jumps);
    if (ok)
        cache_renumber(&cache, numbers);
    pool_free(scratch);
    const tela_status status = ok ? world_install(w, &m, &cache) : world_out_of_memory(w);
    cache_free(&cache);
    model_free(&m);
    return status;
}

void world_free(world *w)
{
    LIST_FREE(&w->captured.matrix);
    LIST_FREE(&w->captured.filter);
    LIST_FREE(&w->captured.rhs);
    pins_free(&w->pins);
    loads_free(&w->loads);
    free_for_topology(w);
    system_close(&w->system);
    team_destroy(w->config.threads);
    pool_free(&w->memory);
    state_free(&w->state);
}
