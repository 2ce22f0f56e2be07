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

bool penetrations_find_inside(const penetration_list *all, crossing_list *crossings,
                              const crossed_cloth *tangled, const trial *t)
{
    pool scratch = {0};
    uint64_t *tested = POOL_NEW(&scratch, uint64_t, tangled->particles.count);
    bool ok = !scratch.failed;
    for (size_t n = 0; ok && n < all->count; n++) {
        const penetration *p = &all->items[n];
        const collider_geometry *o = &t->colliders[p->collider];
        const uint32_t place = tangled->particles.places[p->particle];
        if (!p->forced || vec3_dot(p->push, p->push) == 0 || o->shape->kind != TELA_MESH ||
            !collider_is_closed(o) || tested[place] & mark_for(p->collider))
            continue;
        tested[place] |= mark_for(p->collider);
        if (point_is_inside(o, pose_undo(&o->to, t->x[p->particle]),
                            mat3_apply_transposed(o->to.rotation, p->push)))
            ok = LIST_PUSH(crossings, crossing_inside(p->particle, p->collider));
    }
    pool_free(&scratch);
    return ok;
}

// These arrays go by the places of the crossed cloth's particles, and all but the first have marks.
typedef struct review {
    const crossed_cloth *tangled;
    const uint32_t *places;
    uint32_t *contour; // union-find
    uint64_t *forced, *of_contour;
    uint64_t *crossed; // faces within a radius have no marks of the cloth's
    uint64_t *listed;
} review;

// No crossed edge need lead to a particle that is inside, as when detail has just put it there.
static void join_inside(const review *r, const crossing_list *crossings, const model *m)
{
    const crossed_cloth *tangled = r->tangled;
    uint64_t unexplained = 0;
    for (const crossing *c = crossings->items; c < crossings->items + crossings->count; c++)
        if (c->pair.point_count == PARTICLE_INSIDE)
            unexplained |= mark_for(c->pair.collider) & ~r->forced[r->places[c->pair.particles[0]]];
    for (uint32_t place = 0; unexplained && place < tangled->particles.count; place++) {
        const uint32_t i = tangled->particles.members[place];
        for (uint32_t n = 3 * tangled->fans->first[i]; n < 3 * tangled->fans->first[i + 1]; n++) {
            const uint32_t neighbour = m->faces[3 * tangled->fans->faces[n / 3] + n % 3];
            if (tangled->marks[i] & tangled->marks[neighbour] & unexplained)
                set_union(r->contour, place, r->places[neighbour]);
        }
    }
}

// Crossings that share a particle are on one contour, and all are forced if any is.
static void classify(const review *r, crossing_list *crossings, const model *m)
{
    const uint32_t count = r->tangled->particles.count;
    const crossing *end = crossings->items + crossings->count;
    sets_start(r->contour, count);
    for (const crossing *c = crossings->items; c < end; c++) {
        for (uint32_t k = 0; k < c->pair.point_count; k++) {
            if (c->pair.particles[k] == NO_PARTICLE)
                continue;
            const uint32_t place = r->places[c->pair.particles[k]];
            set_union(r->contour, r->places[crossing_particle(c)], place);
            r->crossed[place] |= mark_for(c->pair.collider);
        }
    }
    join_inside(r, crossings, m);
    for (uint32_t place = 0; place < count; place++)
        r->of_contour[set_find(r->contour, place)] |= r->forced[place];
    for (crossing *c = crossings->items; c < end; c++) {
        const uint64_t by = r->of_contour[set_find(r->contour, r->places[crossing_particle(c)])];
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

static void note_forced(const review *r, const penetration_list *all)
{
    for (const penetration *p = all->items; p < all->items + all->count; p++)
        r->forced[r->places[p->particle]] |= p->forced ? mark_for(p->collider) : 0;
}

static bool run_review(const review *r, penetration_list *all, crossing_list *crossings,
                       const trial *t, penetration_list *passed)
{
    note_forced(r, all);
    classify(r, crossings, t->model);
    bool ok = add_forced_crossings(all, crossings);
    note_forced(r, all);
    size_t kept = 0;
    for (size_t n = 0; ok && n < all->count; n++) {
        penetration p = all->items[n];
        const uint32_t place = r->places[p.particle];
        const uint64_t mark = mark_for(p.collider);
        if (r->listed[place] & mark)
            continue;
        r->listed[place] |= mark;
        p.forced = r->forced[place] & mark;
        if (crossings->count > 0 && (r->tangled->marks[p.particle] | r->crossed[place]) & mark)
            all->items[kept++] = p;
        else if (penetration_has_passed(t, &p))
            ok = LIST_PUSH(passed, p);
    }
    all->count = kept;
    return ok;
}

bool penetrations_review(penetration_list *all, crossing_list *crossings,
                         const crossed_cloth *tangled, const trial *t, penetration_list *passed)
{
    if (all->count == 0)
        return true;
    const uint32_t count = tangled->particles.count;
    pool scratch = {0};
    const review r = {tangled,
                      tangled->particles.places,
                      POOL_NEW(&scratch, uint32_t, count),
                      POOL_NEW(&scratch, uint64_t, count),
                      POOL_NEW(&scratch, uint64_t, count),
                      POOL_NEW(&scratch, uint64_t, count),
                      POOL_NEW(&scratch, uint64_t, count)};
    const bool ok = !scratch.failed && run_review(&r, all, crossings, t, passed);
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
