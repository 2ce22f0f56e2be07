#include "sim/collision/closest_point.h"

#include "sim/collision/distance.h"

typedef struct point_query {
    const collider_geometry *on;
    vec3 point;
    closest_point *best;
} point_query;

HELPER bool may_be_nearer(const point_query *q, swept_aabb whole_frame)
{
    const swept_aabb b = swept_aabb_during(&whole_frame, q->on->progress[AT_START], 1);
    const vec3 low = {b.low[0][0], b.low[0][1], b.low[0][2]};
    const vec3 high = {b.high[0][0], b.high[0][1], b.high[0][2]};
    return vec3_distance(q->point, vec3_min(vec3_max(q->point, low), high)) < q->best->distance;
}

HELPER void try_patch(const point_query *q, uint32_t index)
{
    const patch_bvh *w = &q->on->surface;
    GLOBAL const patch *p = &w->patches[index];
    vec3 points[PATCH_CORNERS];
    collider_patch_points(q->on, index, q->on->progress[AT_START], points);
    for (uint32_t f = 0; f < p->face_count; f++) {
        GLOBAL const uint8_t *face = p->faces[f];
        const vec3 pair[4] = {q->point, points[face[0]], points[face[1]], points[face[2]]};
        const closest found = closest_points(VERTEX_FACE, pair);
        if (found.distance < q->best->distance) {
            *q->best =
                (closest_point){.distance = found.distance, .normal = found.normal, .patch = index};
            for (int k = 0; k < 3; k++) {
                q->best->vertices[k] = w->vertices[p->first_vertex + face[k]];
                q->best->weight[k] = -found.weight[k + 1];
            }
        }
    }
}

PORTABLE SELDOM bool closest_point_find(const collider_geometry *o, vec3 point, double reach,
                                        closest_point *found)
{
    const patch_bvh *w = &o->surface;
    const point_query q = {o, point, found};
    const bool was_found = found->weight[0] + found->weight[1] + found->weight[2] > 0;
    *found = (closest_point){.distance = reach, .patch = found->patch};
    if (was_found)
        try_patch(&q, found->patch);
    for (bvh_node n = bvh_node_from(w, 0); n.first < w->patch_count;) {
        const bool near = may_be_nearer(&q, bvh_box(w, n));
        if (near && n.level == 0)
            try_patch(&q, n.first);
        n = bvh_node_after(w, n, near);
    }
    return found->distance < reach;
}
