#include "sim/constraints/attachment.h"

#include "sim/collision/closest_point.h"
#include "sim/collision/distance.h"

#include <string.h>

// ---- The surface's frame -----------------------------------------------------------------------

// The rotation that best fits the frame's vertices to their first places in the tangent plane. It
// is the polar factor of the 3 x 2 matrix [u v] = sum of x_k along_k', whose columns are unit(u + v
// x n) and n x that. All zero if the surface has collapsed to a line.
static mat3 fit_axes(const binding *b, const deformation *c, double progress)
{
    const vec3 first = deformed_vertex(c, b->frame_vertices[0], progress);
    vec3 u = {0, 0, 0};
    vec3 v = {0, 0, 0};
    for (uint32_t k = 1; k < b->frame_vertex_count; k++) {
        const vec3 arm = vec3_sub(deformed_vertex(c, b->frame_vertices[k], progress), first);
        u = vec3_mad(u, b->along[k][0], arm);
        v = vec3_mad(v, b->along[k][1], arm);
    }
    const vec3 across = vec3_cross(u, v);
    if (!(vec3_length(across) > 1e-9 * (vec3_dot(u, u) + vec3_dot(v, v))))
        return (mat3){0};
    const vec3 normal = vec3_unit(across);
    const vec3 tangent = vec3_unit(vec3_add(u, vec3_cross(v, normal)));
    return (mat3){{tangent, vec3_cross(normal, tangent), normal}};
}

static bool has_axes(const mat3 *axes)
{
    return vec3_dot(axes->row[2], axes->row[2]) > 0;
}

static vec3 bound_point(const binding *b, const deformation *c, double progress)
{
    vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        sum = vec3_mad(sum, b->weight[k], deformed_vertex(c, b->frame_vertices[k], progress));
    return sum;
}

vec3 attachment_anchor(const pin *p, const deformation *c, uint32_t k, double progress)
{
    if (!p->bindings)
        return p->anchors[k];
    const binding *b = &p->bindings[k];
    const mat3 axes = fit_axes(b, c, progress);
    const vec3 offset = has_axes(&axes) && has_axes(&b->axes)
                            ? mat3_apply_transposed(axes, mat3_apply(b->axes, p->anchors[k]))
                            : p->anchors[k];
    return vec3_add(bound_point(b, c, progress), offset);
}

// ---- Binding -----------------------------------------------------------------------------------

static void add_frame_vertex(binding *b, uint32_t vertex)
{
    for (uint32_t k = 0; k < b->frame_vertex_count; k++)
        if (b->frame_vertices[k] == vertex)
            return;
    if (b->frame_vertex_count < MAX_FRAME_VERTICES)
        b->frame_vertices[b->frame_vertex_count++] = vertex;
}

// The neighbours of the face's corners. They are found along the mesh, since what is near in space
// may be another limb.
static void gather_frame_vertices(binding *b, const collider_geometry *o)
{
    b->frame_vertex_count = 3;
    for (uint32_t turn = 0; turn < MAX_FRAME_VERTICES; turn++) {
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t *fan = o->fans.first + b->frame_vertices[corner];
            for (size_t k = 0; fan[0] + turn < fan[1] && k < 3; k++)
                add_frame_vertex(b,
                                 o->shape->triangles[3 * (size_t)o->fans.faces[fan[0] + turn] + k]);
        }
    }
}

static void lay_out_frame_vertices(binding *b, const collider_geometry *o)
{
    vec3 normal = {0, 0, 0};
    vec3 centre = {0, 0, 0};
    for (uint32_t k = 0; k < b->frame_vertex_count; k++) {
        if (k < 3)
            normal =
                vec3_add(normal, collider_normal(o, b->frame_vertices[k], o->progress[AT_START]));
        centre = vec3_mad(centre, 1.0 / b->frame_vertex_count,
                          collider_vertex_at(o, b->frame_vertices[k], o->progress[AT_START]));
    }
    normal = vec3_unit(normal);
    const vec3 u = vec3_tangent(normal);
    const vec3 v = vec3_cross(normal, u);
    for (uint32_t k = 0; k < b->frame_vertex_count; k++) {
        const vec3 arm = vec3_sub(collider_vertex_at(o, b->frame_vertices[k], AT_START), centre);
        b->along[k][0] = vec3_dot(arm, u);
        b->along[k][1] = vec3_dot(arm, v);
    }
}

static void bind_pin(pin *p, const trial *t, const collider_geometry *o)
{
    closest_point nearest = {0};
    for (uint32_t k = 0; k < p->count; k++) {
        const uint32_t i = pin_particle(t->model, p, k);
        p->anchors[k] = pose_undo(&o->from, t->x[i]);
        if (p->bindings) {
            binding *b = &p->bindings[k];
            closest_point_find(o, p->anchors[k], INFINITY, &nearest);
            memcpy(b->frame_vertices, nearest.vertices, sizeof nearest.vertices);
            memcpy(b->weight, nearest.weight, sizeof nearest.weight);
            gather_frame_vertices(b, o);
            lay_out_frame_vertices(b, o);
            b->axes = fit_axes(b, &o->mesh, t->from.progress);
            p->anchors[k] = vec3_sub(p->anchors[k], bound_point(b, &o->mesh, t->from.progress));
        }
    }
    p->unbound = false;
}

// Where the cloth is. Its keys move it on from there.
static void take_hold(pin *p, const trial *t)
{
    aabb box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t k = 0; k < p->count; k++) {
        const vec3 x = t->x[pin_particle(t->model, p, k)];
        box = aabb_union(box, (aabb){x, x});
    }
    const pose first = motion_pose(&p->motion, &p->steering, t->from);
    const vec3 shift = vec3_sub(pose_apply(&first, p->motion.pivot), p->motion.pivot);
    if (!p->has_pivot && p->count > 0)
        p->motion.pivot = vec3_sub(vec3_lerp(box.low, box.high, 0.5), shift);
    const pose now = motion_pose(&p->motion, &p->steering, t->from);
    for (uint32_t k = 0; k < p->count; k++)
        p->anchors[k] = pose_undo(&now, t->x[pin_particle(t->model, p, k)]);
    p->unbound = false;
}

void attachments_bind(const trial *t)
{
    for (size_t k = 0; k < t->state->pins.count; k++) {
        pin *p = &t->state->pins.items[k];
        if (!p->unbound || t->from.progress > 0 || !pin_is_due(p, t->from.time))
            continue;
        if (!p->attached) {
            take_hold(p, t);
        } else {
            trial_place_collider(t, p->collider, t->from, t->from);
            bind_pin(p, t, &t->colliders[p->collider]);
        }
    }
}
