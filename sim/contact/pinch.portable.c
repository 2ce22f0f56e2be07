#include "sim/contact/pinch.h"

#include "sim/collision/closest_point.h"
#include "sim/collision/sdf.h"
#include "sim/contact/last_load.h"

// There is no room in less than this share of the cloth's thickness; or than this, where the
// collider has begun to go through or no step is short enough, since to resist would only squeeze
// the cloth sideways.
#define LEAST_ROOM 0.07
#define LEAST_ROOM_ONCE_ENTERED 0.75
// The share of a pair's weight that must be on particles that are blocked.
#define NEARLY_ALL 0.8

// m from a point to the collider that a particle leans on, at the start of the step.
HELPER double distance_to(const trial *t, GLOBAL const last_load *b, vec3 point)
{
    const collider_geometry *o = &t->colliders[b->on.collider];
    const vec3 own = pose_undo(&o->from, point);
    if (o->shape->kind != TELA_MESH) {
        const sdf_sample s = sdf_sample_at(o->shape, own);
        const bool beyond = vec3_dot(mat3_apply(o->from.rotation, s.normal), b->normal) < 0;
        return beyond ? -fabs(s.distance) : s.distance;
    }
    closest_point nearest = {0};
    closest_point_find(o, own, INFINITY, &nearest);
    return copysign(nearest.distance,
                    vec3_dot(mat3_apply(o->from.rotation, nearest.normal), b->normal));
}

// The collider's point of the pair, at the start of the step.
HELPER vec3 point_on_collider(const trial *t, const contact_point *c, vec3 push)
{
    vec3 point = vec3_scale(-start_distance(c), push);
    for (int k = 0; k < 4; k++)
        if (c->particles[k] != NO_PARTICLE)
            point = vec3_mad(point, fabs(c->weight[k]), t->x[c->particles[k]]);
    return point;
}

PORTABLE bool pinch_leaves_no_room(const trial *t, const contact_point *c, bool has_entered)
{
    const bool overlaps = c->ccd == CCD_INITIAL_OVERLAP;
    if (c->on.collider == NO_COLLIDER || (t->colliders[c->on.collider].still && !overlaps))
        return false;
    const vec3 push = vec3_scale(c->particles[0] == NO_PARTICLE ? -1 : 1, c->normal);
    GLOBAL const last_load *b = NULL;
    double blocked = 0;
    for (int k = 0; k < 4; k++) {
        if (c->particles[k] == NO_PARTICLE)
            continue;
        GLOBAL const last_load *own = &t->state->last_loads[c->particles[k]];
        if (last_load_blocks(own, push) && own->on.collider != c->on.collider) {
            blocked += fabs(c->weight[k]);
            b = own;
        }
    }
    if (blocked <= NEARLY_ALL || overlaps)
        return blocked > NEARLY_ALL;
    const vec3 point = point_on_collider(t, c, push);
    const double closing = vec3_dot(vec3_sub(surface_point_carry(t->colliders, b->on, point),
                                             surface_point_carry(t->colliders, c->on, point)),
                                    b->normal);
    const double least = 2 * c->gap * (b->layers + 1) *
                         (has_entered || t->last_resort ? LEAST_ROOM_ONCE_ENTERED : LEAST_ROOM);
    return closing > TOUCHING && distance_to(t, b, point) - closing < least;
}
