// The vertices, edges and faces of patches, and the pairs that two patches make of them. This is
// what the host's search and a device's have in common.
#pragma once

#include "sim/collision/primitive_pair.h"
#include "sim/collision/sdf.h"

// A patch with its points' paths, in whatever frame the comparison is made.
typedef struct placed_patch {
    GLOBAL const patch *shape;
    GLOBAL const uint32_t *vertices; // its numbers in the mesh
    GLOBAL const uint32_t *places;   // and in these arrays:
    GLOBAL const vec3 *from, *to;
} placed_patch;

typedef enum feature { VERTEX, EDGE, FACE } feature;

// Which kinds of feature to pair: its own, then the other patch's.
typedef struct pairing {
    feature own, other;
} pairing;

typedef struct feature_pair {
    uint8_t own, other;
} feature_pair;

enum { PROXIMITIES = 3, INTERSECTIONS = 2 };

// Vertex and face, two edges, face and vertex; then edge and face, and face and edge.
INLINE pairing pairing_of(uint32_t n)
{
    return n < PROXIMITIES ? (pairing){(feature)n, (feature)(2 - n)}
                           : (pairing){(feature)(n - 2), (feature)(5 - n)};
}

// Those that a query needs. Whatever comes within a radius has crossed it, but a thin rod can go
// through a face unnoticed.
INLINE span pairings_for(bool intersections, double radius)
{
    return (span){intersections && radius == 0 ? (uint32_t)PROXIMITIES : 0,
                  intersections ? (uint32_t)(PROXIMITIES + INTERSECTIONS) : (uint32_t)PROXIMITIES};
}

// That the patch owns.
INLINE uint32_t feature_count(GLOBAL const patch *p, feature kind)
{
    return kind == VERTEX ? p->own_vertex_count : kind == EDGE ? p->edge_count : p->face_count;
}

// One of a feature's kind + 1 vertices, as a place in its patch.
INLINE uint32_t feature_corner(GLOBAL const patch *p, feature kind, uint32_t index, uint32_t k)
{
    return kind == VERTEX ? index : kind == EDGE ? p->edges[index][k] : p->faces[index][k];
}

INLINE placed_patch place_patch(const patch_bvh *w, uint32_t index, GLOBAL const vec3 *from,
                                GLOBAL const vec3 *to)
{
    GLOBAL const uint32_t *vertices = w->vertices + w->patches[index].first_vertex;
    return (placed_patch){&w->patches[index], vertices, vertices, from, to};
}

// ---- Gaps --------------------------------------------------------------------------------------

// On an analytic shape the solver's filter holds the vertices. Pairs have a smaller gap, so that
// they act only where it cannot: between the vertices of a coarse mesh, and where a second shape is
// touched.
#define ANALYTIC_GAP 0.5

// Two patches are compared with a margin of this share of the gap, so that what is found holds for
// a while. More lasts longer, but leaves more pairs to cull.
#define CACHE_MARGIN 0.25

// NULL for a cloth.
INLINE const collider_geometry *body_collider(const collision_meshes *m, uint32_t body)
{
    return m->bodies[body].collider;
}

// By the thickest part of each cloth.
INLINE double body_gap(const collision_meshes *m, uint32_t own, uint32_t body, bool squeezed)
{
    const collider_geometry *o = body_collider(m, body);
    if (!o)
        return (m->cloths[own].thickness + m->cloths[body].thickness) / 2;
    return collider_gap(o, m->cloths[own].thickness) *
           (o->shape->kind == TELA_MESH || squeezed ? 1 : ANALYTIC_GAP);
}

// Of that, for one kind of the cloth's features.
INLINE double feature_gap(const collision_meshes *m, uint32_t own, const collider_geometry *o,
                          feature kind, double gap)
{
    const bool has_vertices_to_bear =
        !o || (o->shape->kind == TELA_MESH && o->spacing < m->cloths[own].spacing);
    return kind == EDGE && has_vertices_to_bear ? EDGE_GAP * gap : gap;
}

// ---- Boxes -------------------------------------------------------------------------------------

INLINE aabb aabb_in_frame(GLOBAL const pose *frame, aabb b)
{
    const vec3 extent = vec3_scale(0.5, vec3_sub(b.high, b.low));
    const vec3 centre = pose_undo(frame, vec3_add(b.low, extent));
    vec3 reach = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        const vec3 row = frame->rotation.row[axis];
        reach =
            vec3_mad(reach, vec3_axis(extent, axis), (vec3){fabs(row.x), fabs(row.y), fabs(row.z)});
    }
    return (aabb){vec3_sub(centre, reach), vec3_add(centre, reach)};
}

INLINE double lowest_over(const collider_shape *plane, aabb b)
{
    const vec3 n = plane->ends[1];
    return plane_height(plane, (vec3){n.x > 0 ? b.low.x : b.high.x, n.y > 0 ? b.low.y : b.high.y,
                                      n.z > 0 ? b.low.z : b.high.z});
}

// Whether a box of a body's BVH overlaps a patch's. One that deforms has it for the whole frame.
INLINE bool box_is_near(const swept_aabb *own, swept_aabb box, const collider_geometry *o)
{
    if (o && o->mesh.deforms)
        box = swept_aabb_during(&box, o->progress[AT_START], o->progress[AT_END]);
    return swept_aabbs_overlap(own, &box);
}

// ---- Pairs -------------------------------------------------------------------------------------

// `index` is of the other patch, within its body.
INLINE uint64_t pair_key(uint32_t body, uint32_t index, feature own, feature_pair pair)
{
    return (uint64_t)body << 40 | (uint64_t)index << 14 | (uint64_t)own << 12 |
           (uint64_t)pair.other << 6 | pair.own;
}

INLINE void add_primitive(primitive_pair *pair, const placed_patch *p, feature kind, uint32_t index,
                          bool is_cloth)
{
    pair->kind = pair->point_count;
    for (uint32_t k = 0; k <= (uint32_t)kind; k++, pair->point_count++) {
        pair->on_cloth |= (uint8_t)((uint32_t)is_cloth << pair->point_count);
        pair->vertices[pair->point_count] = p->vertices[feature_corner(p->shape, kind, index, k)];
    }
}

// To a pair that has no points yet. The primitive with fewer goes first.
INLINE void add_primitives(primitive_pair *pair, const placed_patch *own, const placed_patch *other,
                           pairing kinds, feature_pair features)
{
    const bool is_cloth = pair->collider == NO_COLLIDER;
    if (kinds.own > kinds.other)
        add_primitive(pair, other, kinds.other, features.other, is_cloth);
    add_primitive(pair, own, kinds.own, features.own, true);
    if (kinds.own <= kinds.other)
        add_primitive(pair, other, kinds.other, features.other, is_cloth);
}

// A plane has no features; pair_sweep gives it a face.
INLINE void add_vertex_and_plane(primitive_pair *pair, uint32_t particle)
{
    pair->vertices[0] = particle;
    pair->kind = VERTEX_FACE;
    pair->point_count = 4;
    pair->on_cloth = 1;
}
