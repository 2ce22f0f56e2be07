#include "sim/dress/dress.h"

#include "sim/dress/curl.h"
#include "sim/dress/wrap.h"

// A figure has so many limbs, counting its head.
enum { FEWEST_LIMBS = 3 };

// A garment lies this far from what is under it, in cells of the body's grid, beyond its thickness.
#define CLEARANCE 0.2

static bool is_unsewn(const cloth *c)
{
    return c->stitch_count > 0 && !c->is_given_start;
}

static bool keep_wrapped(cloth *c, const garment *g, pool *memory)
{
    c->start = POOL_NEW(memory, vec3, g->vertex_count);
    for (uint32_t i = 0; c->start && i < g->vertex_count; i++)
        c->start[i] = pose_undo(&c->placed, g->x[c->joint[i]]);
    c->info.is_wrapped = true;
    return c->start != NULL;
}

// It becomes part of the body for any that are to follow, as does one that is worn already.
static bool wear(figure_set *figures, cloth *c, bool is_last, pool *memory)
{
    pool scratch = {0};
    garment g;
    threading_list threadings;
    collider_shape closed;
    bool ok = garment_build(&g, c, &scratch);
    figure *f = NULL;
    if (ok && g.opening_count >= 2)
        ok = (f = figure_near(figures, c)) != NULL;
    if (f && f->skeleton.limb_count >= FEWEST_LIMBS && threading_find(&threadings, &g, f)) {
        figure own = *f;
        own.clearance += c->regions.items[0].fabric.material.thickness + CLEARANCE * f->body.cell;
        ok = (c->is_given_start ||
              (wrap_garment(&g, &threadings, &own) && keep_wrapped(c, &g, memory))) &&
             (is_last || (garment_close(&g, &closed, &scratch) && body_add(&f->body, &closed)));
    }
    pool_free(&scratch);
    return ok;
}

// `left` counts the cloths after it that are still to be sewn.
static bool dress_cloth(figure_set *figures, scene *s, const state *start, uint32_t index,
                        uint32_t left)
{
    cloth *c = &s->cloths.items[index];
    pool scratch = {0};
    bool *is_held = POOL_NEW(&scratch, bool, c->mesh.particle_count), is_free = true;
    for (const pin *p = start->pins.items; p < start->pins.items + start->pins.count; p++) {
        for (uint32_t k = 0; is_held && p->cloth == index && k < p->count; k++) {
            is_held[p->nodes[k]] |= pin_holds_from_start(p, k);
            is_free &= !pin_holds_from_start(p, k);
        }
    }
    const bool ok = is_held && (!is_unsewn(c) || curl_panels(c, is_held, figures, &s->memory)) &&
                    (!is_free || wear(figures, c, left == 0, &s->memory));
    pool_free(&scratch);
    return ok;
}

// By layer, and within one in the scene's order.
bool dress_cloths(scene *s, const state *start, const collider_geometry *colliders)
{
    figure_set figures = {colliders, (uint32_t)s->colliders.count,
                          .gravity = vec3_load(s->settings.gravity)};
    uint32_t unsewn = 0;
    for (uint32_t k = 0; s->sew_frames > 0 && k < s->cloths.count; k++)
        unsewn += is_unsewn(&s->cloths.items[k]);
    bool ok = true;
    for (uint64_t layer = 0, next; ok && layer <= UINT32_MAX; layer = next) {
        next = UINT64_MAX;
        for (uint32_t k = 0; ok && unsewn > 0 && k < s->cloths.count; k++) {
            const cloth *c = &s->cloths.items[k];
            if (c->layer == layer && c->stitch_count > 0)
                ok = dress_cloth(&figures, s, start, k, unsewn -= is_unsewn(c));
            next = c->layer > layer && c->layer < next ? c->layer : next;
        }
    }
    figure_set_free(&figures);
    return ok;
}
