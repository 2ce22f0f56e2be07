// The tests of what is crossed at one instant.
#pragma once

#include "sim/collision/primitive_pair.h"
#include "sim/collision/sdf.h"
#include "sim/model/trial.h"

// By the number of its points.
typedef enum crossing_kind {
    PARTICLE_INSIDE = 1, // an analytic collider
    WITHIN_RADIUS = 4,   // a face of which no particle is inside, of a sphere or capsule
    EDGE_THROUGH_FACE = 5
} crossing_kind;

INLINE bool is_in_shape(const collider_geometry *o, vec3 x)
{
    return sdf_sample_at(o->shape, pose_undo(&o->to, x)).distance < -TOUCHING;
}

INLINE bool is_within_radius(const trial *t, const swept_pair *c)
{
    if (closest_points((pair_kind)c->kind, c->to).distance >= c->radius - TOUCHING)
        return false;
    for (int k = 0; k < 4; k++)
        if (c->particles[k] != NO_PARTICLE &&
            is_in_shape(&t->colliders[c->collider], t->x[c->particles[k]]))
            return false;
    return true;
}

// For an edge and a face, `weight` locates the place in the face.
INLINE bool pair_is_crossed(const trial *t, const swept_pair *c, double weight[3])
{
    return c->point_count == EDGE_THROUGH_FACE ? edge_intersects_face(c->to, weight)
                                               : is_within_radius(t, c);
}
