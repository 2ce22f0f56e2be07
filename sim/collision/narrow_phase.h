// The narrow phase: the closest points of one pair and CCD along its step. It stays apart, comes
// within its gap, or would cross.
#pragma once

#include "sim/collision/ccd.h"
#include "sim/collision/primitive_pair.h"

// A pair at its nearest points, in the world's frame.
typedef struct contact_point {
    uint32_t particles[4]; // NO_PARTICLE for a collider's points
    uint32_t kind;         // a pair_kind
    double weight[4];      // as in `closest`
    vec3 normal;
    vec3 motion;      // m of the first side past the second, over the step
    double end;       // m between them along the normal, at the end of the step
    double gap;       // m wanted
    double radius;    // m, of a sphere or capsule
    surface_point on; // the collider, if there is one
    ccd_result ccd;
} contact_point;

typedef LIST(contact_point) contact_point_list;

// False if the pair stays clear and ends outside its gap, unless it is wanted and starts within
// that. So the answer does not depend on which other pairs the broad phase happens to list.
PORTABLE bool narrow_phase(const collision_meshes *m, const swept_pair *c, bool wanted,
                           contact_point *found);

// The collider's side of four weighted points.
PORTABLE surface_point surface_point_of(uint32_t index, const uint32_t particles[4],
                                        const uint32_t vertices[4], const double weight[4]);

// m between them along the normal, at the start of the step.
INLINE double start_distance(const contact_point *c)
{
    return c->end - vec3_dot(c->normal, c->motion);
}
