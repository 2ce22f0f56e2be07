#include "sim/attachment.h"

#include "sim/contact/obstacle.h"
#include "sim/contact/proximity.h"

// ---- The surface's frame -----------------------------------------------------------------------

// The rotation that best fits the witnesses to their first places in the tangent plane. It is the
// polar factor of the 3 x 2 matrix [u v] = sum of x_k along_k', whose columns are
// unit(u + v x n) and n x that. All zero if the surface has collapsed to a line.
static mat3 fit_axes(const binding *b, const collider *c, double progress)
{
    const vec3 first = collider_vertex(c, b->witnesses[0], progress);
    vec3 u = {0, 0, 0};
    vec3 v = {0, 0, 0};
    for (uint32_t k = 1; k < b->witness_count; k++) {
        const vec3 arm = vec3_sub(collider_vertex(c, b->witnesses[k], progress), first);
        u = vec3_mad(u, b->along[k][0], arm);
        v = vec3_mad(v, b->along[k][1], arm);
    }
    const vec3 across = vec3_cross(u, v);
    if (!(vec3_length(across) > 1e-9 * (vec3_dot(u, u) + vec3_dot(v, v)))) {
        return (mat3){0};
    }
    const vec3 normal = vec3_unit(across);
    const vec3 tangent = vec3_unit(vec3_add(u, vec3_cross(v, normal)));
    return (mat3){{tangent, vec3_cross(normal, tangent), normal}};
}

static bool has_axes(const mat3 *axes)
{
    return vec3_dot(axes->row[2], axes->row[2]) > 0;
}

static vec3 foot_of(const binding *b, const collider *c, double progress)
{
    vec3 foot = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        foot = vec3_mad(foot, b->weight[k], collider_vertex(c, b->witnesses[k], progress));
    }
    return foot;
}

vec3 attachment_anchor(const pin *p, const collider *c, uint32_t k, double progress)
{
    if (!p->bindings) {
        return p->anchors[k];
    }
    const binding *b = &p->bindings[k];
    const mat3 axes = fit_axes(b, c, progress);
    const vec3 offset = has_axes(&axes) && has_axes(&b->axes)
                            ? mat3_apply_transposed(&axes, mat3_apply(&b->axes, p->anchors[k]))
                            : p->anchors[k];
    return vec3_add(foot_of(b, c, progress), offset);
}

// ---- The nearest point -------------------------------------------------------------------------

typedef struct nearest {
    const obstacle *on;
    vec3 to;
    double distance;
    uint32_t patch;
    binding *binding; // its first three witnesses and their weights
} nearest;

static bool may_be_nearer(const void *context, const moving_box *whole_frame)
{
    const nearest *n = context;
    const moving_box b = moving_box_during(whole_frame, n->on->progress[AT_START], 1);
    const vec3 low = {b.low[0][0], b.low[0][1], b.low[0][2]};
    const vec3 high = {b.high[0][0], b.high[0][1], b.high[0][2]};
    return vec3_distance(n->to, vec3_min(vec3_max(n->to, low), high)) < n->distance;
}

static void try_patch(nearest *n, uint32_t index)
{
    const patchwork *w = &n->on->surface;
    const patch *p = &w->patches[index];
    vec3 points[PATCH_CORNERS];
    obstacle_patch_points(n->on, index, AT_START, points);
    for (uint32_t f = 0; f < p->face_count; f++) {
        const uint8_t *face = p->faces[f];
        const vec3 pair[4] = {n->to, points[face[0]], points[face[1]], points[face[2]]};
        const closest found = closest_points(VERTEX_FACE, pair);
        if (found.distance < n->distance) {
            n->distance = found.distance;
            n->patch = index;
            for (int k = 0; k < 3; k++) {
                n->binding->witnesses[k] = w->vertices[p->first_vertex + face[k]];
                n->binding->weight[k] = -found.weight[k + 1];
            }
        }
    }
}

// The patch that was nearest to the last vertex is tried first, which rules out most of the tree.
static void find_nearest(nearest *n)
{
    const patchwork *w = &n->on->surface;
    n->distance = INFINITY;
    try_patch(n, n->patch);
    for (uint32_t k = 0; (k = patchwork_next(w, k, may_be_nearer, n)) < w->patch_count; k++) {
        try_patch(n, k);
    }
}

// ---- Binding -----------------------------------------------------------------------------------

static void add_witness(binding *b, uint32_t vertex)
{
    for (uint32_t k = 0; k < b->witness_count; k++) {
        if (b->witnesses[k] == vertex) {
            return;
        }
    }
    if (b->witness_count < MOST_WITNESSES) {
        b->witnesses[b->witness_count++] = vertex;
    }
}

// The neighbours of the face's corners. They are found along the mesh, since what is near in space
// may be another limb.
static void gather_witnesses(binding *b, const obstacle *o)
{
    b->witness_count = 3;
    for (uint32_t turn = 0; turn < MOST_WITNESSES; turn++) {
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t *fan = o->first_fan + b->witnesses[corner];
            for (size_t k = 0; fan[0] + turn < fan[1] && k < 3; k++) {
                add_witness(b, o->collider->triangles[3 * (size_t)o->fans[fan[0] + turn] + k]);
            }
        }
    }
}

static void lay_out_witnesses(binding *b, const obstacle *o)
{
    vec3 normal = {0, 0, 0};
    vec3 centre = {0, 0, 0};
    for (uint32_t k = 0; k < b->witness_count; k++) {
        if (k < 3) {
            normal = vec3_add(normal, obstacle_outwards(o, b->witnesses[k], AT_START));
        }
        centre =
            vec3_mad(centre, 1.0 / b->witness_count, obstacle_vertex(o, b->witnesses[k], AT_START));
    }
    normal = vec3_unit(normal);
    const vec3 u = any_tangent(normal);
    const vec3 v = vec3_cross(normal, u);
    for (uint32_t k = 0; k < b->witness_count; k++) {
        const vec3 arm = vec3_sub(obstacle_vertex(o, b->witnesses[k], AT_START), centre);
        b->along[k][0] = vec3_dot(arm, u);
        b->along[k][1] = vec3_dot(arm, v);
    }
}

static void bind_pin(pin *p, const trial *t, const obstacle *o)
{
    nearest n = {.on = o};
    for (uint32_t k = 0; k < p->count; k++) {
        const uint32_t i = t->model->cloths[p->cloth].particle_of[p->particles[k]];
        p->anchors[k] = pose_undo(&o->from, t->x[i]);
        if (p->bindings) {
            binding *b = &p->bindings[k];
            n.to = p->anchors[k];
            n.binding = b;
            find_nearest(&n);
            gather_witnesses(b, o);
            lay_out_witnesses(b, o);
            b->axes = fit_axes(b, o->collider, t->from.progress);
            p->anchors[k] = vec3_sub(n.to, foot_of(b, o->collider, t->from.progress));
        }
    }
    p->loose = false;
}

// One obstacle serves all the pins that wait for its collider.
static bool bind_all_to(const trial *t, uint32_t index)
{
    pool scratch = {0};
    obstacle o;
    const bool built = obstacle_build(&o, &t->scene->colliders.items[index], &scratch);
    if (built) {
        obstacle_place(&o, t->from, t->from, t->threads);
    }
    for (size_t k = 0; built && k < t->scene->pins.count; k++) {
        pin *p = &t->scene->pins.items[k];
        if (p->loose && p->collider == index) {
            bind_pin(p, t, &o);
        }
    }
    pool_free(&scratch);
    return built;
}

bool attachments_bind(const trial *t)
{
    bool ok = true;
    for (size_t k = 0; ok && k < t->scene->pins.count; k++) {
        const pin *p = &t->scene->pins.items[k];
        ok = !p->loose || bind_all_to(t, p->collider);
    }
    return ok;
}
