// A collider as collision detection sees it: its shape, its BVH, and where it is during a step.
//
// All but the poses is in the collider's own frame, where a rigid one stands still. The vertices of
// one that deforms move in straight lines, so its BVH is refitted once a frame, to the frame's two
// ends, and boxes and vertices are interpolated only where they are read.
#pragma once

#include "sim/collision/bvh.h"
#include "sim/math/pose.h"
#include "sim/mesh/vertex_faces.h"
#include "sim/tela.h"

#define NO_COLLIDER TELA_NO_ID

// A sphere or capsule is what lies within `radius` of the segment between `ends`; a box lies
// between its `ends`; a plane goes through ends[0] with normal ends[1].
typedef GLOBAL struct collider_shape {
    tela_shape kind;
    vec3 ends[2];
    double radius;
    double offset;         // m added to the gap
    GLOBAL vec3 *vertices; // before any deformation
    GLOBAL uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
} collider_shape;

// A collider's vertices through one frame.
typedef GLOBAL struct deformation {
    GLOBAL const vec3 *vertices;      // at its start
    GLOBAL const vec3 *next_vertices; // at its end, if it deforms
    bool deforms;                     // in this frame
    bool has_deformed;                // in this frame or an earlier one
    uint32_t revisions[2];            // of each end: equal numbers mean equal vertices
} deformation;

// At some progress through the frame. One frame ends exactly as the next starts.
INLINE vec3 deformed_vertex(const deformation *d, uint32_t k, double progress)
{
    if (!d->deforms)
        return d->vertices[k];
    return progress < 1 ? vec3_lerp(d->vertices[k], d->next_vertices[k], progress)
                        : d->next_vertices[k];
}

// The `deformation` that a BVH was last fitted to.
typedef struct collider_fit {
    uint32_t revisions[2];
    bool deforms, exists;
} collider_fit;

typedef enum start_normals { NORMALS_KEPT, NORMALS_FROM_END, NORMALS_FOUND } start_normals;

typedef GLOBAL struct collider_geometry {
    GLOBAL const struct collider_shape *shape;
    struct patch_bvh surface;
    struct vertex_faces fans;
    double winding;         // 1 if the triangles face outwards, or else -1
    double open_area_ratio; // |sum of the faces' vector areas| / sum of their areas
    double spacing;         // m, the root of its area for each vertex

    GLOBAL float4 *normals[2];   // (vertices) at the frame's two ends
    GLOBAL uint32_t *insides[2]; // likewise: what inside_test.c has learnt, or 0
    double widest_gap;           // m, of any cloth

    collider_fit fits[2];      // of the host's BVH and normals, and of a mirror's
    MIRROR_LIST(float) packed; // its next vertices on their way to a mirror
    start_normals start;       // in the refit that is under way

    struct deformation mesh;
    double friction;
    pose from, to;      // at the start and the end of the step
    double progress[2]; // through the frame, likewise
    bool still;         // it neither moves nor deforms
} collider_geometry;

// False if there is no memory.
bool collider_build(collider_geometry *o, const collider_shape *c, pool *memory);

// The buffers are where its vertices will be if it deforms, or NULL.
void collider_mirror(collider_geometry *o, vec3 *const buffers[2], mirror *m);

// After the poses and the progress have been set for a step. The second also sends the vertices.
struct team;
void collider_refit(collider_geometry *o, const deformation *mesh, struct team *threads);
void collider_refit_mirror(collider_geometry *o, const deformation *mesh, mirror *m);
PASS(refit_normals);
PASS(refit_collider_patches);

// Twice as long as the triangle's area.
INLINE vec3 collider_face_normal(const collider_shape *c, size_t face, GLOBAL const vec3 *x)
{
    GLOBAL const uint32_t *f = c->triangles + 3 * face;
    return vec3_cross(vec3_sub(x[f[1]], x[f[0]]), vec3_sub(x[f[2]], x[f[0]]));
}

// The distance that cloth keeps from it.
INLINE double collider_gap(const collider_geometry *o, double thickness)
{
    return thickness / 2 + o->shape->offset;
}

// A rigid mesh must be closed. One that deforms is a body, and may lack its eyes or its head.
INLINE bool collider_is_closed(const collider_geometry *o)
{
    return o->open_area_ratio < (o->mesh.has_deformed ? 0.1 : 1e-9);
}

typedef enum step_end { AT_START, AT_END } step_end;

INLINE vec3 collider_vertex_at(const collider_geometry *o, uint32_t vertex, step_end when)
{
    return deformed_vertex(&o->mesh, vertex, o->progress[when]);
}

// The vertices of one patch, in its own order.
INLINE void collider_patch_points(const collider_geometry *o, uint32_t index, double progress,
                                  vec3 *points)
{
    GLOBAL const patch *p = &o->surface.patches[index];
    for (uint32_t k = 0; k < p->vertex_count; k++)
        points[k] = deformed_vertex(&o->mesh, o->surface.vertices[p->first_vertex + k], progress);
}

// Likewise of one that deforms, at the step's two ends.
void collider_patch_paths(const collider_geometry *o, uint32_t index, vec3 *from, vec3 *to);

// The normal at a vertex, of about unit length; or zero where the surface has collapsed.
INLINE vec3 collider_normal(const collider_geometry *o, uint32_t vertex, double progress)
{
    float4 n = o->normals[0][vertex];
    if (o->mesh.deforms)
        n = n + (float)progress * (o->normals[1][vertex] - n);
    return (vec3){n[0], n[1], n[2]};
}

// Where the collider's poses take a point that is fixed to its frame.
INLINE vec3 collider_carry(const collider_geometry *o, vec3 p)
{
    return pose_apply(&o->to, pose_undo(&o->from, p));
}

// A point that stays on a collider's surface.
typedef struct surface_point {
    uint32_t collider; // or NO_COLLIDER
    uint32_t vertices[3];
    float weight[3]; // they add up to 1; on an analytic shape they may all be 0
} surface_point;

PORTABLE vec3 surface_point_position(const deformation *mesh, surface_point s, double progress);

// Where the surface at `s` takes a point that is stuck to it.
PORTABLE vec3 surface_point_carry(const collider_geometry *colliders, surface_point s, vec3 p);
