#include "sim/collision/sdf.h"

HELPER sdf_sample rounded(vec3 offset, double radius)
{
    const double length = vec3_length(offset);
    return (sdf_sample){length - radius,
                        length > 0 ? vec3_scale(1 / length, offset) : (vec3){0, 1, 0}};
}

HELPER sdf_sample box_sdf(vec3 low, vec3 high, vec3 p)
{
    const vec3 offset = vec3_sub(p, vec3_min(vec3_max(p, low), high));
    if (vec3_dot(offset, offset) > 0)
        return rounded(offset, 0);
    const sdf_sample sides[6] = {{p.y - high.y, {0, 1, 0}}, {low.y - p.y, {0, -1, 0}},
                                 {p.x - high.x, {1, 0, 0}}, {low.x - p.x, {-1, 0, 0}},
                                 {p.z - high.z, {0, 0, 1}}, {low.z - p.z, {0, 0, -1}}};
    sdf_sample nearest = sides[0];
    for (int k = 1; k < 6; k++)
        nearest = sides[k].distance > nearest.distance ? sides[k] : nearest;
    return nearest;
}

PORTABLE sdf_sample sdf_sample_at(const collider_shape *c, vec3 p)
{
    switch (c->kind) {
    case TELA_PLANE:
        return (sdf_sample){plane_height(c, p), c->ends[1]};
    case TELA_BOX:
        return box_sdf(c->ends[0], c->ends[1], p);
    default:
        return rounded(from_axis(c, p), c->radius);
    }
}

// Newton's method along the path. A convex shape lies behind each of its tangent planes, so no
// iterate passes the first meeting.
PORTABLE sdf_sample sdf_separating_plane(const collider_shape *c, vec3 p, vec3 end)
{
    enum { MAX_ITERATIONS = 8 };
    for (int k = 1;; k++) {
        const sdf_sample here = sdf_sample_at(c, p);
        const double at_end = here.distance + vec3_dot(here.normal, vec3_sub(end, p));
        if (at_end >= 0)
            return sdf_sample_at(c, end);
        if (here.distance < 1e-6 || k == MAX_ITERATIONS)
            return (sdf_sample){at_end, here.normal};
        p = vec3_lerp(p, end, here.distance / (here.distance - at_end));
    }
}
