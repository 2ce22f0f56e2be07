#include "sim/contact/penetrations.h"

#include "sim/collision/closest_point.h"
#include "sim/collision/inside_test.h"
#include "sim/collision/sdf.h"
#include "sim/contact/last_load.h"
#include "sim/math/union_find.h"

// A particle has left by the far side if the normals there and where it entered have a cosine under
// this. A sphere or capsule may go between particles, so where they have been held in place, it is
// their height over its centre that counts, in radii.
#define FAR_SIDE (-0.5)

bool penetrations_add(penetration_list *all, const contact_point *c, bool knows_push, bool forced)
{
    for (int k = 0; k < 4; k++)
        if (is_penetrated(c, k) && !LIST_PUSH(all, penetration_at(c, k, knows_push, forced)))
            return false;
    return true;
}

bool penetration_has_passed(const trial *t, const penetration *p)
{
    if (vec3_dot(p->push, p->push) == 0)
        return false;
    const collider_geometry *o = &t->colliders[p->collider];
    const vec3 x = pose_undo(&o->to, t->x[p->particle]);
    const vec3 push = mat3_apply_transposed(o->to.rotation, p->push);
    if (o->shape->kind == TELA_MESH) {
        closest_point nearest = {0};
        closest_point_find(o, x, INFINITY, &nearest);
        return vec3_dot(nearest.normal, push) < FAR_SIDE;
    }
    const sdf_sample s = sdf_sample_at(o->shape, x);
    const bool held = t->pinned[p->particle] || last_load_leans(&t->state->last_loads[p->particle]);
    const double radii = held && o->shape->radius > 0 ? 1 + s.distance / o->shape->radius : 1;
    return radii * vec3_dot(s.normal, push) < FAR_SIDE;
}

bool penetrations_find_inside(const penetration_list *all, crossing_list *crossings, const trial *t)
{
    pool scratch = {0};
    uint64_t *tested = POOL_NEW(&scratch, uint64_t, all->count > 0 ? t->model->particle_count : 0);
    bool ok = !scratch.failed;
    for (size_t n = 0; ok && n < all->count; n++) {
        const penetration *p = &all->items[n];
        const collider_geometry *o = &t->colliders[p->collider];
        if (!p->forced || vec3_dot(p->push, p->push) == 0 || o->shape->kind != TELA_MESH ||
            !collider_is_closed(o) || tested[p->particle] & mark_for(p->collider))
            continue;
        tested[p->particle] |= mark_for(p->collider);
        if (point_is_inside(o, pose_undo(&o->to, t->x[p->particle]),
                            mat3_apply_transposed(o->to.rotation, p->push)))
            ok = LIST_PUSH(crossings, crossing_inside(p->particle, p->collider));
    }
    pool_free(&scratch);
    return ok;
}

// No crossed edge need lead to a particle that is inside, as when detail has just put it there.
static void join_inside(const crossing_list *crossings, const uint64_t *forced,
                        const uint64_t *marks, const edge_table *edges, uint32_t *contour)
{
    uint64_t unexplained = 0;
    for (const crossing *c = crossings->items; c < crossings->items + crossings->count; c++)
        if (c->pair.point_count == PARTICLE_INSIDE)
            unexplained |= mark_for(c->pair.collider) & ~forced[c->pair.particles[0]];
    for (uint32_t e = 0; unexplained && e < edges->edge_count; e++) {
        const uint32_t *ends = edges->edges[e].ends;
        if (marks[ends[0]] & marks[ends[1]] & unexplained)
            set_union(contour, ends[0], ends[1]);
    }
}

// Crossings that share a particle are on one contour, and all are forced if any is. `forced` has
// the colliders' marks, by particle.
static void classify(crossing_list *crossings, const uint64_t *forced, const uint64_t *marks,
                     const model *m, pool *scratch)
{
    const uint32_t particles = m->particle_count;
    uint32_t *contour = POOL_NEW(scratch, uint32_t, particles);
    uint64_t *of_contour = POOL_NEW(scratch, uint64_t, particles);
    if (scratch->failed)
        return;
    const crossing *end = crossings->items + crossings->count;
    sets_start(contour, particles);
    for (const crossing *c = crossings->items; c < end; c++)
        for (uint32_t k = 0; k < c->pair.point_count; k++)
            if (c->pair.particles[k] != NO_PARTICLE)
                set_union(contour, crossing_particle(c), c->pair.particles[k]);
    join_inside(crossings, forced, marks, &m->edges, contour);
    for (uint32_t i = 0; i < particles; i++)
        if (forced[i])
            of_contour[set_find(contour, i)] |= forced[i];
    for (crossing *c = crossings->items; c < end; c++) {
        const uint64_t by = of_contour[set_find(contour, crossing_particle(c))];
        c->forced = c->pair.collider == NO_COLLIDER ? by != 0 : by & mark_for(c->pair.collider);
    }
}

static bool add_forced_crossings(penetration_list *all, const crossing_list *crossings)
{
    for (size_t n = 0; n < crossings->count; n++) {
        const swept_pair *c = &crossings->items[n].pair;
        if (!crossings->items[n].forced || c->collider == NO_COLLIDER)
            continue;
        for (uint32_t k = 0; k < c->point_count; k++)
            if (c->particles[k] != NO_PARTICLE &&
                !LIST_PUSH(all, ((penetration){c->particles[k], c->collider, .forced = true})))
                return false;
    }
    return true;
}

static void mark_particles(const crossing_list *crossings, uint64_t *marks)
{
    for (size_t n = 0; n < crossings->count; n++) {
        const swept_pair *c = &crossings->items[n].pair;
        for (uint32_t k = 0; k < c->point_count; k++)
            if (c->particles[k] != NO_PARTICLE)
                marks[c->particles[k]] |= mark_for(c->collider);
    }
}

bool penetrations_review(penetration_list *all, crossing_list *crossings, const uint64_t *marks,
                         const trial *t, penetration_list *passed)
{
    if (all->count == 0)
        return true;
    const uint32_t particles = t->model->particle_count;
    pool scratch = {0};
    uint64_t *forced = POOL_NEW(&scratch, uint64_t, particles);
    uint64_t *crossed =
        POOL_NEW(&scratch, uint64_t, particles); // faces within a radius have no marks
    uint64_t *listed = POOL_NEW(&scratch, uint64_t, particles);
    for (size_t n = 0; forced && n < all->count; n++)
        if (all->items[n].forced)
            forced[all->items[n].particle] |= mark_for(all->items[n].collider);
    classify(crossings, forced, marks, t->model, &scratch);
    const size_t entered = all->count;
    bool ok = !scratch.failed && add_forced_crossings(all, crossings);
    for (size_t n = entered; ok && n < all->count; n++)
        forced[all->items[n].particle] |= mark_for(all->items[n].collider);
    if (ok)
        mark_particles(crossings, crossed);
    size_t kept = 0;
    for (size_t n = 0; ok && n < all->count; n++) {
        penetration p = all->items[n];
        const uint64_t mark = mark_for(p.collider);
        if (listed[p.particle] & mark)
            continue;
        listed[p.particle] |= mark;
        p.forced = forced[p.particle] & mark;
        if (marks && (marks[p.particle] | crossed[p.particle]) & mark)
            all->items[kept++] = p;
        else if (penetration_has_passed(t, &p))
            ok = LIST_PUSH(passed, p);
    }
    all->count = kept;
    pool_free(&scratch);
    return ok;
}

void penetrations_renumber(penetration_list *all, const uint32_t *numbers)
{
    size_t kept = 0;
    for (size_t n = 0; n < all->count; n++) {
        all->items[kept] = all->items[n];
        all->items[kept].particle = numbers[all->items[n].particle];
        kept += all->items[kept].particle != NO_PARTICLE;
    }
    all->count = kept;
}
