#include "sim/collision/inside_test.h"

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

HELPER bool cast_ray(const collider_geometry *o, ray r)
{
    const mat3 frame = ray_frame(&r);
    const patch_bvh *w = &o->surface;
    int count = 0;
    for (bvh_node n = next_leaf(w, &r, bvh_node_from(w, 0)); n.first < w->patch_count;
         n = next_leaf(w, &r, bvh_node_after(w, n, false))) {
        GLOBAL const patch *p = &w->patches[n.first];
        vec3 x[PATCH_CORNERS];
        collider_patch_points(o, n.first, r.progress, x);
        for (uint32_t v = 0; v < p->vertex_count; v++)
            x[v] = mat3_apply(frame, vec3_sub(x[v], r.start));
        for (uint32_t f = 0; f < p->face_count; f++)
            count += ray_crossing(x[p->faces[f][0]], x[p->faces[f][1]], x[p->faces[f][2]]);
    }
    return ray_starts_inside(o, count);
}

HELPER SELDOM bool probe_is_inside(const collider_geometry *o, probe p)
{
    return cast_ray(o, ray_of(&p, 0)) && cast_ray(o, ray_of(&p, 1));
}

PORTABLE bool point_is_inside(const collider_geometry *o, vec3 point, vec3 normal)
{
    return probe_is_inside(o, (probe){o->progress[AT_END], point, normal});
}

// Of the point just outside a vertex, at one end of the frame. Threads that work it out at the same
// time get the same answer.
HELPER uint32_t vertex_inside(const collider_geometry *o, uint32_t vertex, int end)
{
    uint32_t seen = word_read(&o->insides[end][vertex]);
    if (!seen) {
        const float4 n = o->normals[end][vertex];
        const vec3 out = {n[0], n[1], n[2]};
        const vec3 point = vec3_mad(deformed_vertex(&o->mesh, vertex, end), o->widest_gap, out);
        seen = probe_is_inside(o, (probe){end, point, out}) ? SEEN_INSIDE : SEEN_OUTSIDE;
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

PORTABLE sides_seen surface_point_sides(const collider_geometry *colliders, surface_point s)
{
    if (s.collider == NO_COLLIDER || !colliders[s.collider].mesh.has_deformed)
        return SEEN_OUTSIDE;
    const collider_geometry *o = &colliders[s.collider];
    uint32_t seen = 0;
    for (int k = 0; k < 3; k++)
        for (int end = 0; s.weight[k] > 0 && end <= o->mesh.deforms; end++)
            seen |= vertex_inside(o, s.vertices[k], end);
    return (sides_seen)seen;
}

PORTABLE probe surface_point_probe(const collider_geometry *o, surface_point s, double room)
{
    const double progress = o->progress[AT_END];
    vec3 out = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        out = vec3_mad(out, s.weight[k], collider_normal(o, s.vertices[k], progress));
    out = vec3_unit(out);
    return (probe){progress, vec3_mad(surface_point_position(&o->mesh, s, progress), room, out),
                   out};
}

PORTABLE bool surface_point_is_inside(const collider_geometry *colliders, surface_point s,
                                      double room)
{
    const sides_seen seen = surface_point_sides(colliders, s);
    if (seen != SEEN_BOTH)
        return seen == SEEN_INSIDE;
    const collider_geometry *o = &colliders[s.collider];
    return probe_is_inside(o, surface_point_probe(o, s, room));
}
