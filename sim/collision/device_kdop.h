// The k-DOPs of device_search.h, in floats. Their axes are those of kdop_cull.h.
#pragma once

#include "accel/host/wide.h"
#include "sim/collision/device_search.h"

// Of a distance in floats, over the size of the coordinates that went into it.
#define FLOAT_ROUNDING 2e-6F

// From the own patch's first point, at each end of the step.
typedef struct point_path {
    float4 from, to;
    float size;      // m, at least that of either
    uint32_t vertex; // in its mesh
} point_path;

typedef struct kdop {
    float4 low, high;
} kdop;

INLINE wide3 to_wide3(float4 a)
{
    return (wide3){a[0], a[1], a[2]};
}

// In the collider's frame, if there is one.
INLINE vec3 cloth_point(const device_search *s, const collider_geometry *o, uint32_t i,
                        step_end when)
{
    const vec3 x = when == AT_START ? s->from[i] : s->to[i];
    return o ? pose_undo(when == AT_START ? &o->from : &o->to, x) : x;
}

// Two patches in the frame in which they are compared.
typedef struct compared_patches {
    const collider_geometry *collider;
    placed_patch own, other;
    vec3 origin[2];
} compared_patches;

INLINE compared_patches place_both(const device_search *s, patch_pair two)
{
    const collider_geometry *o = body_collider(s->meshes, two.body);
    const placed_patch own = place_own_patch(s, two.patch);
    return (compared_patches){
        o,
        own,
        place_patch(body_bvh(s, two.body), two.index, s->from, s->to),
        {cloth_point(s, o, own.vertices[0], AT_START), cloth_point(s, o, own.vertices[0], AT_END)}};
}

INLINE point_path path_of(const device_search *s, const compared_patches *both, bool is_own,
                          uint32_t place)
{
    const collider_geometry *o = both->collider;
    const uint32_t vertex = (is_own ? both->own.vertices : both->other.vertices)[place];
    float4 ends[2];
    for (int k = 0; k < 2; k++) {
        const step_end when = (step_end)k;
        const vec3 x =
            o && !is_own ? collider_vertex_at(o, vertex, when) : cloth_point(s, o, vertex, when);
        ends[k] = to_float4(vec3_sub(x, both->origin[k]));
    }
    const float4 size = max4(max4(ends[0], -ends[0]), max4(ends[1], -ends[1]));
    return (point_path){ends[0], ends[1], size[0] + size[1] + size[2], vertex};
}

INLINE wide3 at_most_unit(wide3 a)
{
    return scale3(1 / wide_sqrt(dot3(a, a) + 1e-36F), a);
}

INLINE kdop_axes axes_of(const device_search *s, const compared_patches *both)
{
    GLOBAL const patch *p = both->own.shape;
    wide3 x[3], axes[4];
    for (uint32_t k = 0; k < 3; k++)
        x[k] = to_wide3(path_of(s, both, true, feature_corner(p, FACE, p->face_count / 2U, k)).to);
    axes[3] = at_most_unit(cross3(sub3(x[1], x[0]), sub3(x[2], x[0])));
    for (int k = 0; k < 3; k++)
        axes[k] = at_most_unit(cross3(axes[3], sub3(x[(k + 1) % 3], x[k])));
    return (kdop_axes){{{(float)axes[0].x, (float)axes[1].x, (float)axes[2].x, (float)axes[3].x},
                        {(float)axes[0].y, (float)axes[1].y, (float)axes[2].y, (float)axes[3].y},
                        {(float)axes[0].z, (float)axes[1].z, (float)axes[2].z, (float)axes[3].z}}};
}

INLINE kdop kdop_of_path(const kdop_axes *a, point_path x)
{
    const float4 start = a->row[0] * x.from[0] + a->row[1] * x.from[1] + a->row[2] * x.from[2];
    const float4 end = a->row[0] * x.to[0] + a->row[1] * x.to[1] + a->row[2] * x.to[2];
    const float rounding = FLOAT_ROUNDING * x.size;
    return (kdop){min4(start, end) - rounding, max4(start, end) + rounding};
}

INLINE kdop kdop_union(kdop a, kdop b)
{
    return (kdop){min4(a.low, b.low), max4(a.high, b.high)};
}

INLINE bool kdops_overlap(kdop a, kdop b)
{
    return !any4((a.high < b.low) | (b.high < a.low));
}

INLINE kdop kdop_widened(kdop bare, float reach)
{
    const float margin = (1 + FLOAT_ROUNDING) * reach;
    return (kdop){bare.low - margin, bare.high + margin};
}
