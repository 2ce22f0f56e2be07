// Finds every pair that may come within its gap during a step.
//
// Each patch of cloth searches for itself, in parallel, and meets its pairs in the order of their
// keys. A collider is searched in its own frame, so the size of a rigid one costs nothing where no
// cloth is near.
//
// Two patches that were found to have room to spare are not compared again until their movement
// relative to each other has used it up. For that, each search must start where the last one
// started or where it ended.
#ifndef SIM_CONTACT_SEARCH_H
#define SIM_CONTACT_SEARCH_H

#include "sim/contact/candidates.h"
#include "sim/contact/common.h"
#include "sim/contact/proximity.h"

// A vertex and a face, or two edges, or in a search for piercings an edge and a face.
typedef struct candidate {
    uint64_t key;
    uint32_t first_side; // how many points are in it: a pair_kind
    uint32_t point_count;
    uint32_t particles[5]; // NO_PARTICLE for a collider's points
    uint32_t vertices[5];  // in their own meshes
    vec3 from[5], to[5];   // in the collider's frame, if there is one
    uint32_t collider;
    double radius; // of a sphere or capsule, m
    double gap;    // m wanted beyond that
} candidate;

typedef void candidate_visitor(void *context, uint32_t owner, const candidate *c);

typedef struct query {
    const vec3 *from, *to;     // (particles)
    const obstacle *obstacles; // (colliders)
    bool piercings;
    const bool *moved; // (particles) only pairs of patches with one of these; NULL for all
    bool all_shifted;  // the rest need no search, but are not where the last one had them
    candidate_visitor *visit;
    void *context;
} query;

// How much nearer two patches can come before any of their pairs is within its gap.
typedef struct leeway {
    uint64_t key; // of the other patch
    double room;  // m
} leeway;

typedef LIST(leeway) leeway_list;

// How a patch of cloth lies during the step.
typedef struct patch_state {
    uint32_t cloth;
    bool fine; // its cloth is so fine that flatness is worth measuring
    box from, to;
    vec3 axis;           // of a cone around its normals
    double cosine, sine; // of the cone's half angle
    bool flat, moved;
    box shift; // around the changes of its points' ends since the last search
    leeway_list leeways, last_leeways;
} patch_state;

typedef struct search {
    patchwork *cloths;
    uint32_t *first_patch; // (cloths + 1)
    uint32_t patch_count;  // of all cloths
    patch_state *states;
    vec3 *last_to; // (particles)
    pool memory;
} search;

// False if there is no memory.
bool search_build(search *s, const trial *t);
void search_free(search *s);
void search_run(search *s, const trial *t, const query *q);

#endif
