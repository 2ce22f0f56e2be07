// The broad phase, and the way into collision detection: meshes and positions in, and out a flat
// list for each patch of cloth, of the pairs that may come within their gap during a step.
//
// Each patch queries the BVHs for itself, in parallel, and its list is in the order of the keys. A
// collider is queried in its own frame, so the size of a rigid one costs nothing where no cloth is
// near.
//
// It uses temporal coherence, as Verlet lists do. Two patches are compared with a margin, and until
// their relative motion has used that up, only the pairs found within it can be near. For that,
// each query must start where the last one started or where it ended.
#pragma once

#include "accel/host/team.h"
#include "sim/collision/normal_cone.h"
#include "sim/collision/primitive_pair.h"
#include "sim/collision/sweep_prune.h"

typedef struct query {
    const vec3 *from, *to; // (particles)
    bool intersections;    // pairs that may intersect at `to`, in place of those that come near
    const bool *moved;     // (particles) only pairs of patches with one of these; NULL for all
    const bool *squeezed;  // (particles) whose patches keep the whole gap from analytic shapes
    bool all_shifted;      // the rest need no query, but are not where the last one had them
    // If there is one, it is called for each patch as soon as its list is whole, by the thread that
    // has its group, and the lists are not kept.
    void (*visit)(void *context, uint32_t index);
    void *context;
} query;

// A pair of two patches' features that was within their margin.
typedef struct candidate {
    uint8_t own, other;
    uint8_t pairing; // which kinds they are
    uint8_t room;    // beyond its gap, in 255ths of the margin
} candidate;

// What comparing a patch with another has shown.
typedef struct separation {
    uint64_t key;   // of the other patch
    float room;     // m beyond its gap, at the least, for any pair that is no candidate
    float margin;   // m
    float moved;    // m since then, at the most
    uint32_t count; // of its candidates
} separation;

// Both are in order of key.
typedef struct separation_cache {
    LIST(separation) patches;
    LIST(candidate) candidates;
} separation_cache;

// Where a collider was in the last query.
typedef struct collider_placing {
    pose from, to;
    double progress[2];
    uint32_t revisions[2];
    bool is_unchanged; // its separations hold in this one
} collider_placing;

// How a patch of cloth lies during the step, and what it has found.
typedef struct patch_state {
    _Alignas(64) uint32_t cloth;
    aabb from, to;
    bool flat, moved, squeezed, out_of_memory;
    aabb shift; // around the changes of its points' ends since the last query
    separation_cache separations, last_separations;
    pair_list pairs;
} patch_state;

typedef struct broad_phase {
    collision_meshes meshes;
    patch_bvh *cloths;
    uint32_t *first_patch;      // (cloths + 1)
    uint32_t patch_count;       // of all cloths
    patch_state *states;        // (patches)
    normal_cone *cones;         // (patches)
    vec3 *last_to;              // (particles)
    collider_placing *placings; // (colliders)
    sweep_box *cloth_boxes;
    box_pair_list near_cloths;
    uint32_t *first_near; // (cloths + 1) into those
    pool memory;
} broad_phase;

// These are false if there is no memory. The meshes' arrays must outlast it; `x` is by particle.
bool broad_phase_build(broad_phase *s, const collision_meshes *m, const vec3 *x);
bool broad_phase_run(broad_phase *s, const query *q, team *threads);
void broad_phase_free(broad_phase *s);

// After steps that it has not seen.
void broad_phase_forget(broad_phase *s);

// Work is shared out among threads in groups of patches.
enum { PATCH_GROUP = 8 };

static inline uint32_t patch_groups(const broad_phase *s)
{
    return (s->patch_count + PATCH_GROUP - 1) / PATCH_GROUP;
}

static inline span patch_group(const broad_phase *s, uint32_t group)
{
    return span_of(group, PATCH_GROUP, s->patch_count);
}
