#include "sim/collision/collider_geometry.h"

HELPER void find_normal(const collider_geometry *o, step_end end, uint32_t vertex)
{
    GLOBAL const vec3 *x = end == AT_END ? o->mesh.next_vertices : o->mesh.vertices;
    vec3 sum = {0, 0, 0};
    for (uint32_t k = o->fans.first[vertex]; k < o->fans.first[vertex + 1]; k++)
        sum = vec3_add(sum, collider_face_normal(o->shape, o->fans.faces[k], x));
    o->normals[end][vertex] = to_float4(vec3_scale(o->winding, vec3_unit(sum)));
    o->insides[end][vertex] = 0;
}

PASS(refit_normals)
{
    const collider_geometry *o = CONTEXT(collider_geometry);
    FOR_EACH (vertex, span_of(GROUP, CHUNK, o->shape->vertex_count)) {
        if (o->start == NORMALS_FROM_END) {
            o->normals[AT_START][vertex] = o->normals[AT_END][vertex];
            o->insides[AT_START][vertex] = o->insides[AT_END][vertex];
        } else if (o->start == NORMALS_FOUND) {
            find_normal(o, AT_START, vertex);
        }
        if (o->mesh.deforms)
            find_normal(o, AT_END, vertex);
    }
}

PASS(refit_collider_patches)
{
    const collider_geometry *o = CONTEXT(collider_geometry);
    const deformation *c = &o->mesh;
    FOR_EACH (index, span_of(GROUP, CHUNK, o->surface.patch_count)) {
        GLOBAL const patch *p = &o->surface.patches[index];
        GLOBAL const uint32_t *vertices = o->surface.vertices + p->first_vertex;
        const aabb from = aabb_of_points(c->vertices, vertices, p->vertex_count);
        const aabb to =
            c->deforms ? aabb_of_points(c->next_vertices, vertices, p->vertex_count) : from;
        // What interpolating between them in floats could take away.
        const double rounding =
            1e-6 * (vec3_distance(from.low, to.low) + vec3_distance(from.high, to.high));
        o->surface.levels[0][index] = swept_aabb_of(from, to, rounding);
    }
}

// From the first vertex, so that weights whose sum is rounded cannot take it off the surface.
PORTABLE vec3 surface_point_position(const deformation *mesh, surface_point s, double progress)
{
    const vec3 first = deformed_vertex(mesh, s.vertices[0], progress);
    vec3 sum = first;
    for (int k = 1; k < 3; k++) {
        sum = vec3_mad(sum, s.weight[k],
                       vec3_sub(deformed_vertex(mesh, s.vertices[k], progress), first));
    }
    return sum;
}

PORTABLE vec3 surface_point_carry(const collider_geometry *colliders, surface_point s, vec3 p)
{
    const collider_geometry *o = &colliders[s.collider];
    if (!o->mesh.deforms)
        return collider_carry(o, p);
    const vec3 drift = vec3_sub(surface_point_position(&o->mesh, s, o->progress[AT_END]),
                                surface_point_position(&o->mesh, s, o->progress[AT_START]));
    return pose_apply(&o->to, vec3_add(pose_undo(&o->from, p), drift));
}
