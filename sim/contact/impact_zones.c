#include "sim/contact/impact_zones.h"

#include "sim/contact/impulses.h"
#include "sim/math/union_find.h"

#include <string.h>

// Sums over its particles, which lie at r from its root and move by d in the step.
typedef struct zone_sums {
    double mass;
    vec3 first;   // of m r
    sym3 second;  // of m r r'
    vec3 linear;  // of m d
    vec3 angular; // of m r x d
} zone_sums;

typedef struct zone {
    zone_sums sums;
    uint32_t pinned;  // a particle that it must follow, or NO_PARTICLE
    surface_point on; // or a collider
    bool may_not_turn;
} zone;

bool impact_zones_build(impact_zones *f, uint32_t particles)
{
    *f = (impact_zones){0};
    f->parent = POOL_NEW(&f->memory, uint32_t, particles);
    f->zones = POOL_NEW(&f->memory, zone, particles);
    for (uint32_t i = 0; f->parent && i < particles; i++)
        f->parent[i] = NO_PARTICLE;
    return !f->memory.failed;
}

void impact_zones_free(impact_zones *f)
{
    LIST_FREE(&f->members);
    pool_free(&f->memory);
}

void impact_zones_reset(impact_zones *f)
{
    for (size_t k = 0; k < f->members.count; k++)
        f->parent[f->members.items[k]] = NO_PARTICLE;
    f->members.count = 0;
}

// CCD cannot always prove a very close pair clear through a turn. Its zone then only translates.
static bool is_within_a_zone(impact_zones *f, const contact_point *c)
{
    bool within = true;
    for (int k = 0; within && k < 4; k++) {
        const uint32_t i = c->particles[k];
        within = i != NO_PARTICLE && f->parent[i] != NO_PARTICLE &&
                 set_find(f->parent, i) == set_find(f->parent, c->particles[0]);
    }
    return within;
}

static bool join_zone(impact_zones *f, const trial *t, const contact_point *c, bool *moved)
{
    uint32_t joined = NO_PARTICLE;
    for (int k = 0; k < 4; k++) {
        const uint32_t i = c->particles[k];
        if (i == NO_PARTICLE)
            continue;
        if (f->parent[i] == NO_PARTICLE) {
            if (!LIST_PUSH(&f->members, i))
                return false;
            f->parent[i] = i;
            f->zones[i] =
                (zone){.pinned = t->pinned[i] ? i : NO_PARTICLE, .on.collider = NO_COLLIDER};
        }
        const uint32_t root = set_find(f->parent, i);
        joined = joined == NO_PARTICLE ? root : joined;
        zone *z = &f->zones[joined];
        z->pinned = z->pinned == NO_PARTICLE ? f->zones[root].pinned : z->pinned;
        z->on = z->on.collider == NO_COLLIDER ? f->zones[root].on : z->on;
        z->on = z->on.collider == NO_COLLIDER ? c->on : z->on;
        z->may_not_turn |= f->zones[root].may_not_turn;
        f->parent[root] = joined;
        moved[i] = true;
    }
    return true;
}

// The turn w = I^-1 L about the centre of mass, by Cayley's rotation
//   r + (w x r + w x (w x r) / 2) / (1 + w^2 / 4)
// It is under half a turn, so the straight paths between its ends keep the zone one to one. A zone
// that lies along a line has no inertia about it, so I is shifted a little.
static vec3 rigid_shift(const zone_sums *s, vec3 offset)
{
    const vec3 centre = vec3_scale(1 / s->mass, s->first), r = vec3_sub(offset, centre);
    const sym3 spread = sym3_add_outer(s->second, -s->mass, centre);
    const sym3 inertia = sym3_add(sym3_identity((1 + 1e-6) * sym3_trace(spread) + 1e-18 * s->mass),
                                  sym3_scale(-1, spread));
    const vec3 w = sym3_solve(inertia, vec3_sub(s->angular, vec3_cross(centre, s->linear)));
    const vec3 turned = vec3_mad(vec3_cross(w, r), 0.5, vec3_cross(w, vec3_cross(w, r)));
    return vec3_mad(vec3_scale(1 / s->mass, s->linear), 1 / (1 + vec3_dot(w, w) / 4), turned);
}

static vec3 place_in_zone(const trial *t, const zone *z, uint32_t root, uint32_t i)
{
    if (z->on.collider != NO_COLLIDER)
        return surface_point_carry(t->colliders, z->on, t->x[i]);
    if (z->pinned != NO_PARTICLE)
        return vec3_add(t->x[i], vec3_sub(t->next_x[z->pinned], t->x[z->pinned]));
    if (z->may_not_turn)
        return vec3_mad(t->x[i], 1 / z->sums.mass, z->sums.linear);
    return vec3_add(t->x[i], rigid_shift(&z->sums, vec3_sub(t->x[i], t->x[root])));
}

bool impact_zones_apply(impact_zones *f, const trial *t, const contact_point_list *crossing,
                        bool *moved)
{
    memset(moved, 0, t->model->particle_count * sizeof *moved);
    for (const contact_point *c = crossing->items; c < crossing->items + crossing->count; c++)
        if (is_within_a_zone(f, c))
            f->zones[set_find(f->parent, c->particles[0])].may_not_turn = true;
    for (size_t n = 0; n < crossing->count; n++)
        if (!join_zone(f, t, &crossing->items[n], moved))
            return false;
    const uint32_t *members = f->members.items;
    for (size_t k = 0; k < f->members.count; k++)
        f->zones[members[k]].sums = (zone_sums){0};
    for (size_t k = 0; k < f->members.count; k++) {
        const uint32_t i = members[k], root = set_find(f->parent, i);
        const double mass = t->model->mass[i];
        const vec3 r = vec3_sub(t->x[i], t->x[root]), d = vec3_sub(t->next_x[i], t->x[i]);
        zone_sums *s = &f->zones[root].sums;
        *s = (zone_sums){s->mass + mass, vec3_mad(s->first, mass, r),
                         sym3_add_outer(s->second, mass, r), vec3_mad(s->linear, mass, d),
                         vec3_mad(s->angular, mass, vec3_cross(r, d))};
    }
    for (size_t k = 0; k < f->members.count; k++) {
        const uint32_t i = members[k], root = set_find(f->parent, i);
        if (!t->pinned[i])
            move_particle(t, i, place_in_zone(t, &f->zones[root], root, i), moved);
    }
    return true;
}
