#include "sim/collision/rigid_cull.h"

// Its rows are two tangents and the normal.
HELPER mat3 face_axes(GLOBAL const vec3 *x, GLOBAL const uint32_t *vertices,
                      GLOBAL const uint8_t *face)
{
    const vec3 side = vec3_sub(x[vertices[face[1]]], x[vertices[face[0]]]);
    const vec3 other = vec3_sub(x[vertices[face[2]]], x[vertices[face[0]]]);
    const vec3 along = vec3_unit(side), normal = vec3_unit(vec3_cross(side, other));
    return (mat3){{along, vec3_cross(normal, along), normal}};
}

HELPER void find_remainders(mat3 rotation, const placed_patch *p, GLOBAL const vec3 *rest,
                            aabb boxes[2])
{
    for (uint32_t k = 0; k < p->shape->vertex_count; k++) {
        const vec3 turned = mat3_apply(rotation, rest[p->vertices[k]]);
        for (int end = 0; end < 2; end++) {
            const vec3 left = vec3_sub((end ? p->to : p->from)[p->places[k]], turned);
            boxes[end] = k == 0 ? (aabb){left, left} : aabb_union(boxes[end], (aabb){left, left});
        }
    }
}

PORTABLE rigid_fit rigid_fit_patch(const placed_patch *p, GLOBAL const vec3 *rest)
{
    GLOBAL const uint8_t *face = p->shape->faces[p->shape->face_count / 2];
    const mat3 before = face_axes(rest, p->vertices, face), now = face_axes(p->to, p->places, face);
    rigid_fit fit = {0};
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 3; k++)
            fit.rotation.row[row] =
                vec3_mad(fit.rotation.row[row], vec3_axis(now.row[k], row), before.row[k]);
    fit.is_rotation =
        vec3_dot(now.row[1], now.row[1]) * vec3_dot(before.row[1], before.row[1]) > 0.5;
    find_remainders(fit.rotation, p, rest, fit.remainders);
    return fit;
}

PORTABLE double rigid_reach(const rigid_fit *fit, const placed_patch *other,
                            GLOBAL const vec3 *rest, double gap)
{
    if (!fit->is_rotation)
        return INFINITY;
    aabb boxes[2] = {0};
    find_remainders(fit->rotation, other, rest, boxes);
    return max_d(max_d(aabb_farthest(&fit->remainders[0], &boxes[0]),
                       aabb_farthest(&fit->remainders[1], &boxes[1])),
                 LEAST_GAP * gap);
}
