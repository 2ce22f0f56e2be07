#include "sim/dress/dress.h"

#include "sim/dress/wrap.h"

// A figure has so many limbs, counting its head.
enum { FEWEST_LIMBS = 3 };

// A garment lies this far from what is under it, in cells of the body's grid, beyond its thickness.
#define CLEARANCE 0.2

static bool is_candidate(const scene *s, const state *start, uint32_t index)
{
    bool is_held = false;
    for (const pin *p = start->pins.items; p < start->pins.items + start->pins.count; p++)
        is_held |= p->cloth == index && !p->attached;
    return s->cloths.items[index].stitch_count > 0 && !is_held;
}

static bool keep_wrapped(cloth *c, topology *t, const garment *g, pool *memory)
{
    c->wrapped = POOL_NEW(memory, vec3, g->vertex_count);
    for (uint32_t i = 0; c->wrapped && i < g->vertex_count; i++) {
        t->layout[i] = c->wrapped[i] = pose_undo(&c->placed, g->x[c->joint[i]]);
        t->welded_to[i] = c->joint[i];
        t->count -= c->joint[i] != i;
    }
    t->is_wrapped = c->info.is_wrapped = true;
    return c->wrapped != NULL;
}

// It becomes part of the body for any that are to follow.
static bool dress_cloth(figure *f, cloth *c, topology *t, bool is_last, pool *memory)
{
    pool scratch = {0};
    garment g;
    threading_list threadings;
    collider_shape closed;
    bool ok = garment_build(&g, c, &scratch);
    if (ok && threading_find(&threadings, &g, f)) {
        figure own = *f;
        own.clearance += c->regions.items[0].fabric.material.thickness + CLEARANCE * f->body.cell;
        ok = wrap_garment(&g, &threadings, &own) && keep_wrapped(c, t, &g, memory) &&
             (is_last || (garment_close(&g, &closed, &scratch) && body_add(&f->body, &closed)));
    }
    pool_free(&scratch);
    return ok;
}

// By layer, and within one in the scene's order.
static bool dress_in_order(figure *f, scene *s, state *start, uint32_t candidates)
{
    bool ok = true;
    for (uint64_t layer = 0, next; ok && layer <= UINT32_MAX; layer = next) {
        next = UINT64_MAX;
        for (uint32_t k = 0; ok && k < s->cloths.count; k++) {
            cloth *c = &s->cloths.items[k];
            if (c->layer == layer && is_candidate(s, start, k))
                ok = dress_cloth(f, c, &start->topologies.items[k], --candidates == 0, &s->memory);
            next = c->layer > layer && c->layer < next ? c->layer : next;
        }
    }
    return ok;
}

bool dress_cloths(scene *s, state *start, const collider_geometry *colliders)
{
    figure f = {.colliders = colliders,
                .collider_count = (uint32_t)s->colliders.count,
                .up = vec3_unit(vec3_scale(-1, vec3_load(s->settings.gravity)))};
    bool has_body = false;
    uint32_t candidates = 0;
    for (uint32_t k = 0; k < f.collider_count; k++) {
        has_body |= is_part_of_body(&colliders[k]);
        f.clearance =
            max_d(f.clearance, is_part_of_body(&colliders[k]) ? colliders[k].shape->offset : 0);
    }
    for (uint32_t k = 0; k < s->cloths.count; k++)
        candidates += is_candidate(s, start, k);
    if (!has_body || candidates == 0 || s->sew_frames == 0)
        return true;
    pool scratch = {0};
    const bool ok =
        body_build(&f.body, colliders, f.collider_count, &scratch) &&
        skeleton_find(&f.skeleton, &f.body, &scratch) &&
        (f.skeleton.limb_count < FEWEST_LIMBS || dress_in_order(&f, s, start, candidates));
    LIST_FREE(&f.skeleton.nodes);
    pool_free(&scratch);
    return ok;
}
