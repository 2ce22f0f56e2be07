// The close pairs of a step: it takes collision detection's lists through the narrow phase, and
// makes their penalties and the list of those that would cross.
#pragma once

#include "sim/contact/contact_cache.h"
#include "sim/contact/pair_response.h"
#include "sim/forces/dynamic_blocks.h"

typedef struct pairs {
    broad_phase *detection;
    pair_rules rules; // it has the fans once there has been a pair
    struct patch_pairs *patches;
    struct warm_starts *groups;
    uint32_t patch_count;
    cached_list inherited; // until a step is accepted, these stand for the last one's penalties
    contact_point_list crossing; // as of the last pass
    bool *suspects;              // (particles) of pairs that CCD has not proved clear
    bool may_intersect;          // some pair of this step has no known side
    bool out_of_memory;
    pool memory;
} pairs;

typedef struct pair_query {
    pair_pass pass;
    const bool *moved;    // (particles) for PASS_VERIFY
    const bool *squeezed; // (particles) that the filter leaves to penalties
} pair_query;

// These are false if there is no memory.
bool pairs_build(pairs *p, broad_phase *detection, const tangle *known);
bool pairs_build_fans(pairs *p);
void pairs_free(pairs *p);

void pairs_find(pairs *p, pair_query q);
void pairs_add_residuals(const pairs *p, contact_residual *of_pieces); // after PASS_REVIEW
const penalty *pairs_penalties(const pairs *p, uint32_t index, uint32_t *count); // of a patch

// The particles that the last pass let colliders through. False if there is no memory.
bool pairs_add_let_through(const pairs *p, penetration_list *all);

// Keeps the penalties for the next step to start from, and adds them to the last loads.
void pairs_accept(pairs *p);
// Then, one round of last_load_take_support. Returns whether any particle has news.
bool pairs_pass_support(const pairs *p);

// These speak of the last accepted step. The first is false if there is no memory.
bool pairs_to_cache(const pairs *p, cached_list *contacts);
uint32_t pairs_count(const pairs *p);
void pairs_flag_cloth(const pairs *p, const vec3 *x, uint8_t *flags);
