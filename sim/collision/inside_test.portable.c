#include "sim/collision/inside_test.h"

typedef struct ray {
    double progress;        // through the frame
    float4 origin, inverse; // the start, and 1 / direction
} ray;

HELPER bool ray_meets(const ray *r, swept_aabb whole_frame)
{
    const swept_aabb b = swept_aabb_during(&whole_frame, 0, r->progress);
    const float4 low = (b.low[1] - r->origin) * r->inverse;
    const float4 high = (b.high[1] - r->origin) * r->inverse;
    const float4 enters = min4(low, high);
    const float4 leaves = max4(low, high);
    return max_d(max_d(enters[0], enters[1]), max_d(enters[2], 0)) <=
           min_d(min_d(leaves[0], leaves[1]), leaves[2]);
}

// The points are in a right-handed frame whose z axis is the ray. It is 1 if the ray goes the way
// that the face looks, -1 if it goes against that, and 0 if it misses.
HELPER int ray_crossing(const vec3 *points, GLOBAL const uint8_t *face)
{
    const vec3 a = points[face[0]], b = points[face[1]], c = points[face[2]];
    const vec3 areas = {vec3_cross(b, c).z, vec3_cross(c, a).z, vec3_cross(a, b).z};
    const double volume = vec3_dot(areas, (vec3){a.z, b.z, c.z});
    const bool hits = min_d(min_d(volume * areas.x, volume * areas.y), volume * areas.z) > 0;
    return !hits ? 0 : volume > 0 ? 1 : -1;
}

// From `n` on. This is a loop of its own so that a GPU's threads come to their patches together.
HELPER bvh_node next_leaf(const patch_bvh *w, const ray *r, bvh_node n)
{
    while (n.first < w->patch_count) {
        const bool meets = ray_meets(r, bvh_box(w, n));
        if (meets && n.level == 0)
            break;
        n = bvh_node_after(w, n, meets);
    }
    return n;
}

// How many parts of the mesh the start is inside of.
HELPER int winding_number(const collider_geometry *o, double progress, vec3 start, vec3 direction)
{
    const ray r = {progress, to_float4(start), 1.0F / (to_float4(direction) + 1e-20F)};
    const vec3 across = vec3_tangent(vec3_unit(direction));
    const mat3 frame = {{across, vec3_cross(direction, across), direction}};
    const patch_bvh *w = &o->surface;
    int count = 0;
    for (bvh_node n = next_leaf(w, &r, bvh_node_from(w, 0)); n.first < w->patch_count;
         n = next_leaf(w, &r, bvh_node_after(w, n, false))) {
        GLOBAL const patch *p = &w->patches[n.first];
        vec3 points[PATCH_CORNERS];
        collider_patch_points(o, n.first, progress, points);
        for (uint32_t v = 0; v < p->vertex_count; v++)
            points[v] = mat3_apply(frame, vec3_sub(points[v], start));
        for (uint32_t f = 0; f < p->face_count; f++)
            count += ray_crossing(points, p->faces[f]);
    }
    return o->winding > 0 ? count : -count;
}

// One ray could be misled by a hole in the mesh, so two must agree. They are turned a little from
// the normal, which on a regular mesh would run exactly into edges.
HELPER SELDOM bool is_inside_at(const collider_geometry *o, double progress, vec3 point,
                                vec3 normal)
{
    const vec3 direction = vec3_add(normal, (vec3){0.0137, 0.0291, 0.0203});
    return winding_number(o, progress, point, direction) > 0 &&
           winding_number(o, progress, point, vec3_scale(-1, direction)) > 0;
}

PORTABLE bool point_is_inside(const collider_geometry *o, vec3 point, vec3 normal)
{
    return is_inside_at(o, o->progress[AT_END], point, normal);
}

enum { SEEN_OUTSIDE = 1, SEEN_INSIDE = 2 };

// Of the point just outside a vertex, at one end of the frame. Threads that work it out at the same
// time get the same answer.
HELPER uint32_t vertex_inside(const collider_geometry *o, uint32_t vertex, int end)
{
    uint32_t seen = word_read(&o->insides[end][vertex]);
    if (!seen) {
        const float4 n = o->normals[end][vertex];
        const vec3 out = {n[0], n[1], n[2]};
        const vec3 point = vec3_mad(deformed_vertex(&o->mesh, vertex, end), o->widest_gap, out);
        seen = is_inside_at(o, end, point, out) ? SEEN_INSIDE : SEEN_OUTSIDE;
        word_swap(&o->insides[end][vertex], seen);
    }
    return seen;
}

PASS(find_insides)
{
    const collider_geometry *o = CONTEXT(collider_geometry);
    const uint32_t groups = groups_of(CHUNK, o->shape->vertex_count);
    FOR_EACH (vertex, span_of(GROUP % groups, CHUNK, o->shape->vertex_count))
        vertex_inside(o, vertex, (int)(GROUP / groups));
}

// Only where its vertices disagree does it need rays of its own.
PORTABLE bool surface_point_is_inside(const collider_geometry *colliders, surface_point s,
                                      double room)
{
    if (s.collider == NO_COLLIDER || !colliders[s.collider].mesh.has_deformed)
        return false;
    const collider_geometry *o = &colliders[s.collider];
    uint32_t seen = 0;
    for (int k = 0; k < 3; k++)
        for (int end = 0; s.weight[k] > 0 && end <= o->mesh.deforms; end++)
            seen |= vertex_inside(o, s.vertices[k], end);
    if (seen != (SEEN_INSIDE | SEEN_OUTSIDE))
        return seen == SEEN_INSIDE;
    const double progress = o->progress[AT_END];
    vec3 out = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        out = vec3_mad(out, s.weight[k], collider_normal(o, s.vertices[k], progress));
    out = vec3_unit(out);
    const vec3 place = surface_point_position(&o->mesh, s, progress);
    return is_inside_at(o, progress, vec3_mad(place, room, out), out);
}
