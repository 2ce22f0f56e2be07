#include "sim/collision/primitive_pair.h"

#include "sim/collision/sdf.h"

// To each vertex, a plane is a face that is wide enough for its whole path.
HELPER void make_face_on_plane(const collider_shape *plane, swept_pair *s)
{
    const vec3 n = plane->ends[1];
    const vec3 u = vec3_tangent(n);
    const vec3 v = vec3_cross(n, u);
    const vec3 corners[3] = {u, vec3_sub(v, u), vec3_scale(-1, vec3_add(u, v))};
    const double size = 1 + 4 * vec3_distance(s->from[0], s->to[0]);
    const vec3 foot = vec3_mad(s->to[0], -plane_height(plane, s->to[0]), n);
    for (int k = 1; k < 4; k++)
        s->from[k] = s->to[k] = vec3_mad(foot, size, corners[k - 1]);
}

PORTABLE void pair_sweep(const collision_meshes *m, GLOBAL const vec3 *from, GLOBAL const vec3 *to,
                         const primitive_pair *p, swept_pair *s)
{
    const collider_geometry *o = p->collider == NO_COLLIDER ? NULL : &m->colliders[p->collider];
    s->kind = p->kind;
    s->point_count = p->point_count;
    s->collider = p->collider;
    s->radius = o ? o->shape->radius : 0;
    s->gap = p->gap;
    for (uint32_t k = 0; k < p->point_count; k++) {
        const uint32_t v = s->vertices[k] = p->vertices[k];
        const bool on_cloth = p->on_cloth >> k & 1;
        s->particles[k] = on_cloth ? v : NO_PARTICLE;
        if (!o) {
            s->from[k] = from[v];
            s->to[k] = to[v];
        } else if (on_cloth) {
            s->from[k] = pose_undo(&o->from, from[v]);
            s->to[k] = pose_undo(&o->to, to[v]);
        } else {
            s->from[k] = collider_vertex_at(o, v, AT_START);
            s->to[k] = collider_vertex_at(o, v, AT_END);
        }
    }
    if (o && o->shape->kind == TELA_PLANE)
        make_face_on_plane(o->shape, s);
}
