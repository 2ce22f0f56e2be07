#include "sim/contact/tangle.h"

#include "sim/contact/pinch.h"

// A pull starts with this share of the cloth's own stiffness, and gains the whole in this time, s.
#define FIRST_STIFFNESS 0.5
#define STIFFENING_TIME 0.05

PORTABLE vec3 outwards_at(const collider_geometry *o, const swept_pair *c)
{
    vec3 out = {0, 0, 0};
    for (uint32_t k = 0; k < c->point_count; k++)
        if (c->particles[k] == NO_PARTICLE)
            out = vec3_add(out, collider_normal(o, c->vertices[k], o->progress[AT_START]));
    return out;
}

// ---- The pairs around a crossing ---------------------------------------------------------------

// 1 for cloth that is straight outside the collider, -1 for inside, and 0 if it has no outside.
HELPER double outwardness(const collider_geometry *o, const swept_pair *c, vec3 normal)
{
    if (!collider_is_closed(o))
        return 0;
    const double cosine =
        vec3_dot(normal, vec3_unit(mat3_apply(o->to.rotation, outwards_at(o, c))));
    return c->particles[0] == NO_PARTICLE ? -cosine : cosine;
}

// Likewise for cloth that is on the side of other cloth that it is being drawn to.
HELPER double rightness(const tangle *g, const swept_pair *c, vec3 normal)
{
    vec3 out = {0, 0, 0};
    for (uint32_t k = 0; k < 4; k++)
        out = vec3_mad(out, k < c->kind ? 1 : -1, g->way_out[c->particles[k]]);
    return vec3_dot(normal, vec3_unit(out));
}

HELPER bool any_has(GLOBAL const uint64_t *marks, const uint32_t particles[4], uint32_t index)
{
    uint64_t all = 0;
    for (int k = 0; k < 4; k++)
        all |= particles[k] == NO_PARTICLE ? 0 : marks[particles[k]];
    return all & mark_for(index);
}

PORTABLE bool tangle_skips_pair(const tangle *g, const swept_pair *c, vec3 normal)
{
    const double surely = 0.5;
    if (!g->is_marked)
        return false;
    // What has got out is kept out, so that crossings can only shrink.
    if (c->collider == NO_COLLIDER)
        return pair_shares_label(c, tangle_labels(g, c)) && !(rightness(g, c, normal) > surely);
    if (any_has(g->yields, c->particles, c->collider))
        return true;
    const collider_geometry *o = &g->trial->colliders[c->collider];
    if (any_has(g->marks, c->particles, c->collider))
        return !(outwardness(o, c, normal) > surely);
    // An edge goes into a body's overlap through two surfaces at once, so no part is cut off and
    // marked there. What is inside must be let out all the same.
    return o->mesh.has_deformed && g->with & mark_for(c->collider) &&
           outwardness(o, c, normal) < -surely;
}

PORTABLE bool tangle_is_forced(const tangle *g, const contact_point *c)
{
    return g->is_marked && any_has(g->forced, c->particles, c->on.collider);
}

// ---- The way out -------------------------------------------------------------------------------

HELPER contact_point follow_guess(const trial *t, contact_point pair)
{
    for (int k = 0; k < 4; k++) {
        const uint32_t i = pair.particles[k];
        if (i != NO_PARTICLE) {
            const vec3 start = pair.on.collider == NO_COLLIDER
                                   ? t->x[i]
                                   : surface_point_carry(t->colliders, pair.on, t->x[i]);
            pair.motion = vec3_mad(pair.motion, pair.weight[k], vec3_sub(t->next_x[i], start));
        }
    }
    pair.end += vec3_dot(pair.normal, pair.motion);
    return pair;
}

// To get out of a collider that it started in, cloth may have to stretch. So that pull stiffens as
// time passes, and it is the speed of recovery that keeps it gentle.
HELPER double stiffness_of(const tangle *g, const trial *t, const contact_point *pair)
{
    const bool stiffens = pair->on.collider != NO_COLLIDER && !tangle_is_forced(g, pair);
    return contact_material(t, pair)->stretch[0] *
           (FIRST_STIFFNESS + (stiffens ? g->age / STIFFENING_TIME : 0));
}

PASS(make_pull_penalties)
{
    const tangle *g = CONTEXT(tangle);
    const trial *t = g->trial;
    FOR_EACH (n, span_of(GROUP, CHUNK, g->pull_count)) {
        const contact_point pair = follow_guess(t, g->pulls[n].pair);
        const double share = g->pulls[n].share;
        const penalty_history history = {.least_stiffness = share * stiffness_of(g, t, &pair)};
        penalty s = {0};
        const bool acts = share != 0 && !any_has(g->yields, pair.particles, pair.on.collider) &&
                          !pinch_leaves_no_room(t, &pair, true) &&
                          penalty_make(t, &pair, 0, share, history, &s);
        for (int k = 0; !acts && k < 4; k++)
            s.term.particles[k] = NO_PARTICLE;
        s.term.key = n;
        g->penalties[n] = s;
    }
}

PASS(find_strained_faces)
{
    const tangle *g = CONTEXT(tangle);
    const model *m = g->trial->model;
    FOR_EACH (word, span_of(GROUP, CHUNK, groups_of(32, m->face_count))) {
        uint32_t bits = 0;
        FOR_SPAN (face, span_of(word, 32, m->face_count)) {
            const float4 s = g->trial->state->stress[face];
            GLOBAL const double *most = g->yield_stress[m->face_fabrics[face]];
            bits |= (uint32_t)(s[0] > most[0] || s[1] > most[1]) << face % 32;
        }
        g->strained[word] = bits;
    }
}
