// What goes into collision detection, and the pairs of primitives that come out.
#pragma once

#include "sim/collision/collider_geometry.h"
#include "sim/collision/distance.h"
#include "sim/mesh/edges.h"

typedef struct cloth_surface {
    GLOBAL const uint32_t *faces; // (face_count x 3) particles
    uint32_t face_count;
    double thickness; // m, its greatest
    bool is_fine;     // so that normal_cone.h and rigid_cull.h pay
    double spacing;   // m, the root of its area for each particle
} cloth_surface;

// A body is a cloth or a collider, numbered with the cloths first. These pointers are looked up,
// since ptxas 13.0 miscompiles the test of one that is either computed or NULL; see
// tests/accel/hazards.
typedef struct body_entry {
    GLOBAL const struct collider_geometry *collider; // NULL for a cloth
    GLOBAL const struct patch_bvh *bvh;
} body_entry;

// It changes only with the cloth's topology, but for where the colliders are.
typedef GLOBAL struct collision_meshes {
    uint32_t cloth_count;
    GLOBAL const cloth_surface *cloths;
    bool self_contact; // false: no cloth is paired with any cloth

    uint32_t particle_count;
    GLOBAL const uint32_t *particle_cloth;
    GLOBAL const vec3 *rest;        // m, in its cloth's layout
    GLOBAL const double *thickness; // m
    GLOBAL const uint32_t *seam;    // the same for those to be sewn together; NULL without stitches

    uint32_t collider_count;
    GLOBAL const struct collider_geometry *colliders;
    GLOBAL const body_entry *bodies; // (cloths + colliders); the broad phase fills these in
} collision_meshes;

// Parts of one cloth keep at most this share of their distance in the rest shape. Where they lie on
// each other in that, they still keep this share of the gap, or of their size if that is less.
#define REST_SHARE 0.5 // rigid_cull.h needs no more
#define LEAST_GAP 0.05
#define LEAST_OF_SIZE 0.01

// Where vertices lie on faces they bear the load, so two edges keep only this share of the gap.
// That leaves a quarter of the contacts between layers. On a collider that is coarser than the
// cloth, an edge may be all there is, and keeps the whole.
#define EDGE_GAP 0.9

// A vertex and a face, two edges, or in a query for intersections an edge and a face.
typedef struct primitive_pair {
    uint64_t key;         // names it for as long as the topology lasts
    double gap;           // m wanted, by the thickest part of each cloth
    uint32_t collider;    // or NO_COLLIDER
    uint32_t vertices[5]; // in their own meshes
    uint8_t kind;         // the points of its first primitive: a pair_kind
    uint8_t point_count;
    uint8_t on_cloth; // a bit for each point
} primitive_pair;

typedef LIST(primitive_pair) pair_list;

// A pair with the paths of its points.
typedef struct swept_pair {
    uint32_t kind, point_count;
    uint32_t particles[5]; // NO_PARTICLE for a collider's points
    uint32_t vertices[5];
    vec3 from[5], to[5]; // in the collider's frame, if there is one
    uint32_t collider;
    double radius; // of a sphere or capsule, m
    double gap;    // m wanted beyond that
} swept_pair;

// `from` and `to` are by particle.
PORTABLE void pair_sweep(const collision_meshes *m, GLOBAL const vec3 *from, GLOBAL const vec3 *to,
                         const primitive_pair *p, swept_pair *s);

// Whether the two primitives, which are both of cloth, have particles with the same label.
INLINE bool pair_shares_label(const swept_pair *p, GLOBAL const uint32_t *labels)
{
    bool shared = false;
    for (uint32_t a = 0; a < p->kind; a++)
        for (uint32_t b = p->kind; b < 4; b++)
            shared |= labels[p->particles[a]] == labels[p->particles[b]];
    return shared;
}
