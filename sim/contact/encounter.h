// One patch of cloth meets one other patch, and hands the query those of their pairs that may come
// within their gap.
#ifndef SIM_CONTACT_ENCOUNTER_H
#define SIM_CONTACT_ENCOUNTER_H

#include "sim/contact/search.h"

// One patch of cloth, searching one surface.
typedef struct seeker {
    const search *search;
    const trial *trial;
    const query *query;
    uint32_t patch, cloth; // its own
    patch_state *state;
    bool prepared;
    probe probe;
    vec3 from[PATCH_CORNERS], to[PATCH_CORNERS]; // its points in a collider's frame

    const patchwork *target;
    uint32_t target_cloth, collider; // the first counts only if there is no collider
    double radius, gap;
    bool keeps_leeway;
    size_t cursor; // into its last leeways
} seeker;

// Meets the target's patch of that index. Patches must come in order.
void encounter_patch(seeker *k, uint32_t index);

// Fills in the probe's patch, in the target's frame.
void encounter_place_own(seeker *k);

// Cloths come before colliders.
uint64_t encounter_key(const seeker *k, uint32_t index, feature own, feature_pair pair);

void candidate_add_side(candidate *c, const placed_patch *p, feature kind, uint8_t index,
                        bool is_cloth);

#endif
