// The mid phase: of two patches whose boxes overlap, it lists the pairs of primitives that survive
// culling by normal cones, cached separation, distance from a sphere or capsule, rigid motion,
// k-DOP and separating planes, in that order.
#pragma once

#include "sim/collision/broad_phase.h"
#include "sim/collision/kdop_cull.h"
#include "sim/collision/rigid_cull.h"

// One patch of cloth, querying one BVH.
typedef struct bvh_query {
    const broad_phase *broad;
    const query *query;
    uint32_t patch, cloth; // its own
    patch_state *state;
    bool has_kdop;
    patch_kdop kdop;
    rigid_fit fit;                               // with that, in a fine mesh
    vec3 from[PATCH_CORNERS], to[PATCH_CORNERS]; // its points in a collider's frame

    const patch_bvh *target;
    uint32_t body, collider;
    const collider_geometry *geometry; // of that collider, or NULL
    double radius, gap;
    bool caches_separation, trusts_cache;
    size_t cursor, candidate_cursor; // into its last separations
} bvh_query;

// Compares it with the target's patch of that index. Patches must come in order.
void mid_phase_run(bvh_query *k, uint32_t index);

// Fills in the k-DOP's patch, in the target's frame.
void mid_phase_place_own(bvh_query *k);
