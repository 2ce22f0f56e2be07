// The anchors of bending's friction, in SIMD lanes; see hysteresis.h.
//
// The two springs are one, of their summed stiffness, whose rest curvature lies between 0 and the
// anchor. Curvatures are the uu, vv and uv of a face's shape operator; see bending.c.
#pragma once

#include "sim/forces/gather.h"

typedef struct friction_law {
    wide bend_u, bend_v;
    wide elastic, spring; // shares
} friction_law;

INLINE friction_law friction_law_of(const forces *f, size_t item)
{
    const wide4 q = fabric_quad(f, indices_of(&f->faces, item, FACE_INDICES, FACE_FABRIC), true,
                                FABRIC_FRICTION);
    return (friction_law){q.xyz.x, q.xyz.y, q.xyz.z, q.w};
}

// The form of which the energy per area is half.
INLINE wide bending_product(friction_law law, wide3 a, wide3 b)
{
    return law.bend_u * a.x * b.x + law.bend_v * a.y * b.y +
           2 * wide_sqrt(law.bend_u * law.bend_v) * a.z * b.z;
}

INLINE wide3 rest_curvature(friction_law law, wide3 anchor)
{
    return scale3(law.spring / (law.elastic + law.spring), anchor);
}

// Of what the two springs hold against each other.
INLINE wide twice_locked_energy(const forces *f, size_t item)
{
    const friction_law law = friction_law_of(f, item);
    const wide3 anchor = load_float4s(f->bend_friction + item).xyz;
    return field(fields_of(&f->faces, item, FACE_FIELDS), FACE_AREA) * law.elastic *
           bending_product(law, rest_curvature(law, anchor), anchor);
}
