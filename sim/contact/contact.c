#include "sim/contact/contact.h"

#include "sim/contact/coplanar.h"
#include "sim/model/placing.h"
#include "solver/pass.h"

#include <string.h>

// In one step.
enum { IMPULSE_ROUNDS = 12, ZONE_ROUNDS = 32 };

static void find_tangles(contact *c, const trial *t, const bool *suspects)
{
    untangler *g = &c->tangles;
    trial_place_for_passes(t, t->to, t->to);
    untangle_forget(g);
    if (c->device) {
        c->out_of_memory |= !device_contact_find_crossings(c->device, &g->crossings,
                                                           &g->penetrations, suspects != NULL);
        trial_place_colliders(t, t->to, t->to);
    } else {
        c->out_of_memory |= !crossings_find(&g->crossings, &c->detection, t, suspects);
    }
    c->out_of_memory |= untangle_has_work(g) && !pairs_build_fans(&c->pairs);
    c->out_of_memory |= c->pairs.out_of_memory || c->out_of_memory || !untangle_review(g);
}

static void find_pairs(contact *c, pair_pass pass)
{
    const pair_query q = {pass, pass == PASS_VERIFY ? c->moved : NULL, c->filter.squeezed};
    if (c->device)
        device_contact_find(c->device, q);
    else
        pairs_find(&c->pairs, q);
    c->out_of_memory |= c->pairs.out_of_memory;
}

// ---- Building ----------------------------------------------------------------------------------

static bool build_detection(contact *c, const trial *t)
{
    const model *m = t->model;
    const bool self_contact = t->scene->settings.self_contact;
    cloth_surface *cloths = POOL_NEW(&c->memory, cloth_surface, m->cloth_count);
    double *thickness = POOL_NEW(&c->memory, double, m->particle_count);
    uint32_t *seam = POOL_NEW(&c->memory, uint32_t, m->particle_count);
    if (c->memory.failed)
        return false;
    bool has_stitches = false;
    for (uint32_t k = 0; k < m->cloth_count; k++) {
        const cloth_range *range = &m->cloths[k];
        const double spacing = sqrt(range->cloth->info.area / range->particle_count);
        const double own = range->cloth->regions.items[0].fabric.material.thickness;
        cloths[k] = (cloth_surface){m->faces + (size_t)3 * range->first_face, range->face_count,
                                    range->material->thickness,
                                    self_contact && normal_cones_are_faster(spacing, own), spacing};
        has_stitches |= range->cloth->stitch_count > 0;
    }
    for (uint32_t i = 0; i < m->particle_count; i++) {
        thickness[i] = particle_material(m, i)->thickness;
        seam[i] = particle_joint(m, i);
    }
    const collision_meshes meshes = {.cloth_count = m->cloth_count,
                                     .cloths = cloths,
                                     .self_contact = self_contact,
                                     .particle_count = m->particle_count,
                                     .particle_cloth = m->particle_cloth,
                                     .rest = m->rest,
                                     .thickness = thickness,
                                     .seam = has_stitches ? seam : NULL,
                                     .collider_count = t->collider_count,
                                     .colliders = t->colliders};
    return broad_phase_build(&c->detection, &meshes, t->x);
}

void contact_build(contact *c, const trial *t, contact_cache *cache)
{
    *c = (contact){.possible = t->may_touch};
    c->residuals = POOL_NEW(&c->memory, contact_residual, t->model->piece_count);
    c->out_of_memory = !c->residuals;
    if (!c->possible)
        return;
    c->moved = POOL_NEW(&c->memory, bool, t->model->particle_count);
    c->tangles.known.trial = t;
    c->tangles.cloth.fans = &c->pairs.rules.fans;
    c->out_of_memory = !carry_build(&c->carry, t, &c->memory) ||
                       !filter_build(&c->filter, t, c->residuals, &c->memory) ||
                       !build_detection(c, t) ||
                       !pairs_build(&c->pairs, &c->detection, &c->tangles.known) ||
                       !impact_zones_build(&c->zones, t->model->particle_count);
    for (uint32_t i = 0; i < t->model->particle_count; i++)
        c->held += t->state->filter_contacts[i].mode != FILTER_FREE;
    c->pairs.inherited = cache->contacts;
    c->tangles.penetrations = cache->penetrations;
    c->tangles.passing = cache->passing;
    cache->contacts = (cached_list){0};
    cache->penetrations = (penetration_list){0};
    if (!c->out_of_memory && !cache->known_clear)
        find_tangles(c, t, NULL);
    c->tangles.known.age = cache->tangle_age;
}

bool contact_mirror(contact *c, dynamic_blocks *blocks, mirror *m)
{
    if (!c->possible)
        return true;
    carry_mirror(&c->carry, m);
    filter_mirror(&c->filter, m);
    mirror_add(m, c->moved, c->detection.meshes.particle_count * sizeof *c->moved, MIRROR_TRACKED);
    return untangle_mirror(&c->tangles, m) &&
           (c->device = device_contact_open(&c->pairs, blocks, m));
}

void contact_enter_mirror(contact *c)
{
    if (c->device)
        device_contact_start(c->device);
}

void contact_fetch(contact *c)
{
    if (c->device) {
        device_contact_fetch(c->device);
        broad_phase_forget(&c->detection);
        c->out_of_memory |= c->pairs.out_of_memory;
    }
}

void contact_leave_mirror(contact *c)
{
    device_contact_close(c->device);
    c->device = NULL;
}

void contact_free(contact *c)
{
    contact_leave_mirror(c);
    untangle_free(&c->tangles);
    impact_zones_free(&c->zones);
    LIST_FREE(&c->half_spaces);
    pairs_free(&c->pairs);
    broad_phase_free(&c->detection);
    pool_free(&c->memory);
}

bool contact_save_cache(const contact *c, contact_cache *cache)
{
    *cache = (contact_cache){.passing = c->tangles.passing,
                             .tangle_age = c->tangles.known.age,
                             .known_clear = !contact_is_crossed(c)};
    bool ok = pairs_to_cache(&c->pairs, &cache->contacts);
    for (size_t n = 0; ok && n < c->tangles.penetrations.count; n++)
        ok = LIST_PUSH(&cache->penetrations, c->tangles.penetrations.items[n]);
    return ok;
}

// The pins go with their particles, or they would undo it.
void contact_part_coplanar(contact *c, const trial *t)
{
    bool any = false;
    if (t->scene->settings.self_contact)
        c->out_of_memory |= !coplanar_part(&c->detection, t, &any);
    if (!any)
        return;
    for (const pin *p = t->state->pins.items; p < t->state->pins.items + t->state->pins.count;
         p++) {
        for (uint32_t k = 0; !p->attached && k < p->count; k++) {
            const uint32_t i = pin_particle(t->model, p, k);
            p->anchors[k] = vec3_add(p->anchors[k], vec3_sub(t->next_x[i], t->x[i]));
        }
    }
    c->out_of_memory |=
        !broad_phase_run(&c->detection, &(query){.from = t->x, .to = t->next_x}, t->threads);
    memcpy(t->state->x, t->next_x, t->model->particle_count * sizeof *t->x);
    c->tangles.crossings.count = 0; // they never were
    find_tangles(c, t, NULL);
}

void contact_look_for_crossings(contact *c, const trial *t)
{
    if (c->possible)
        find_tangles(c, t, NULL);
}

// ---- A step ------------------------------------------------------------------------------------

void contact_predict(contact *c, const trial *t)
{
    if (!c->possible)
        return;
    trial_place_for_passes(t, t->from, t->to);
    c->out_of_memory |= !untangle_predict(&c->tangles);
    carry_guess(&c->carry);
    c->filter.yields = c->tangles.known.is_marked ? c->tangles.known.yields : NULL;
    filter_contacts_predict(&c->filter);
    find_pairs(c, PASS_PREDICT);
    filter_contacts_sum(&c->filter);
}

void contact_constrain(contact *c, dynamic_blocks *blocks)
{
    if (c->possible) {
        filter_contacts_constrain(&c->filter);
        c->out_of_memory |= !untangle_add_terms(&c->tangles, blocks);
    }
}

bool contact_penalty_run(const contact *c, uint32_t k, const penalty **first, uint32_t *count)
{
    if (k >= (c->device ? 1 : c->pairs.patch_count))
        return false;
    *first = c->device ? device_contact_penalties(c->device, count)
                       : pairs_penalties(&c->pairs, k, count);
    return true;
}

void contact_add_penalties(const contact *c, dynamic_blocks *blocks)
{
    const penalty *first;
    for (uint32_t k = 0, count; contact_penalty_run(c, k, &first, &count); k++)
        if (count > 0)
            dynamic_blocks_add(blocks, &first->term, count, sizeof *first);
}

void contact_review(contact *c)
{
    if (!c->possible)
        return;
    filter_contacts_review(&c->filter);
    find_pairs(c, PASS_REVIEW);
    filter_contacts_sum(&c->filter);
    if (c->device)
        device_contact_add_residuals(c->device, c->residuals);
    else
        pairs_add_residuals(&c->pairs, c->residuals);
    c->residuals->deep |= contact_would_cross(c); // whichever piece it is, all are solved again
}

// After impulses or zones, which are the host's work.
static void verify(contact *c)
{
    if (c->device)
        device_contact_send_moved(c->device, c->moved);
    find_pairs(c, PASS_VERIFY);
    if (c->device)
        device_contact_fetch_hits(c->device);
}

static void apply_impulses(contact *c, const trial *t)
{
    c->half_spaces.count = 0;
    for (int round = 0; c->pairs.crossing.count > 0 && round < IMPULSE_ROUNDS; round++) {
        c->out_of_memory |= !impulses_apply(&c->half_spaces, t, &c->pairs.crossing, c->moved);
        verify(c);
    }
}

static void apply_impact_zones(contact *c, const trial *t)
{
    impact_zones_reset(&c->zones);
    for (int round = 0; c->pairs.crossing.count > 0 && round < ZONE_ROUNDS; round++) {
        c->out_of_memory |= !impact_zones_apply(&c->zones, t, &c->pairs.crossing, c->moved);
        verify(c);
    }
}

static bool any_deforms(const trial *t)
{
    bool found = false;
    for (size_t k = 0; k < t->collider_count; k++)
        found |= t->colliders[k].mesh.deforms;
    return found;
}

bool contact_enforce(contact *c, const trial *t)
{
    if (c->device)
        device_contact_fetch_hits(c->device);
    apply_impulses(c, t);
    if (!t->last_resort)
        return c->pairs.crossing.count == 0;
    apply_impact_zones(c, t);
    // A zone follows one point of a surface that deforms, and the rest may bulge into it a little.
    if (any_deforms(t))
        apply_impulses(c, t);
    return true;
}

// What was crossed may still be.
static const bool *add_suspects(contact *c)
{
    for (size_t n = 0; n < c->tangles.crossings.count; n++)
        c->pairs.suspects[crossing_particle(&c->tangles.crossings.items[n])] = true;
    return c->pairs.suspects;
}

static bool may_pinch(const trial *t)
{
    bool moves = false;
    for (size_t k = 0; k < t->collider_count; k++)
        moves |= !t->colliders[k].still;
    return moves && t->collider_count > 1;
}

static void note_loads(contact *c, const trial *t)
{
    RUN_PASS(t->system, note_filter_loads, t->system->chunks, t);
    if (c->device)
        device_contact_accept(c->device);
    else
        pairs_accept(&c->pairs);
    RUN_PASS(t->system, note_surface_velocities, t->system->chunks, t);
    for (bool has_news = may_pinch(t); has_news;)
        has_news =
            c->device ? device_contact_pass_support(c->device) : pairs_pass_support(&c->pairs);
    c->held = 0;
    for (uint32_t k = 0; k < t->model->piece_count; k++)
        c->held += c->residuals[k].held;
}

// The particles that the step let colliders through, or could not keep from them.
static bool add_penetrations(const contact *c, penetration_list *all)
{
    bool ok = c->device ? device_contact_add_let_through(c->device, all)
                        : pairs_add_let_through(&c->pairs, all);
    for (size_t n = 0; ok && n < c->pairs.crossing.count; n++)
        ok = penetrations_add(all, &c->pairs.crossing.items[n], true, false);
    return ok;
}

// A step that began clear and in which every pair was proved clear has no crossings to look for.
void contact_accept(contact *c, const trial *t, tela_frame_stats *stats)
{
    if (!c->possible)
        return;
    untangler *g = &c->tangles;
    filter_contacts_accept(t->state);
    note_loads(c, t);
    c->out_of_memory |= c->pairs.out_of_memory;
    c->out_of_memory |= !add_penetrations(c, &g->penetrations);
    g->passed.count = 0;
    if (untangle_has_work(g) || c->pairs.may_intersect || contact_would_cross(c))
        find_tangles(c, t, add_suspects(c));
    if (g->passed.count > 0 && stats->passed_through == 0) {
        const crossing first =
            crossing_inside(g->passed.items->particle, g->passed.items->collider);
        crossings_name(&first, t, stats);
    }
    stats->passed_through += (uint32_t)g->passed.count;
}

// ---- For the caller ----------------------------------------------------------------------------

void contact_describe(const contact *c, const trial *t, tela_frame_stats *stats)
{
    stats->contacts =
        c->held + (c->device ? device_contact_count(c->device) : pairs_count(&c->pairs));
    const crossing_list *all = &c->tangles.crossings;
    const crossing *named = all->items;
    stats->crossings = (uint32_t)all->count;
    stats->forced_crossings = 0;
    for (size_t n = 0; n < all->count; n++) {
        stats->forced_crossings += all->items[n].forced;
        named = named->forced && !all->items[n].forced ? &all->items[n] : named;
    }
    if (all->count > 0 && stats->passed_through == 0)
        crossings_name(named, t, stats);
}

// Only attributes and the cache are used, so the flags outlast a rebuild and a checkpoint.
void contact_flag(const contact *c, const trial *t, uint8_t *flags)
{
    for (uint32_t i = 0; c->possible && i < t->model->particle_count; i++) {
        const last_load *b = &t->state->last_loads[i];
        if (t->state->filter_contacts[i].mode != FILTER_FREE ||
            (last_load_leans(b) && b->layers == 0))
            flags[i] |= TELA_TOUCHES_COLLIDER;
    }
    pairs_flag_cloth(&c->pairs, t->x, flags);
}
