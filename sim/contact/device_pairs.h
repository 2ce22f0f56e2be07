// What pairs.h does, on a device. Its lists are in no fixed order, so a pair finds its last penalty
// by name in a hash table, and sums over pairs are in fixed point or go through device_blocks.h.
#pragma once

#include "sim/collision/device_search.h"
#include "sim/contact/cached_contact.h"
#include "sim/contact/last_load.h"
#include "sim/contact/pair_response.h"
#include "sim/forces/device_blocks.h"

typedef struct warm_link {
    uint32_t next; // in its bucket, from 1
    float gap_kept;
} warm_link;

// It has as many buckets as contacts, whose names are normalised.
typedef GLOBAL struct warm_table {
    uint32_t count;
    MIRROR_LIST(cached_contact) contacts;
    MIRROR_LIST(warm_link) links;
    MIRROR_LIST(uint32_t) buckets;
} warm_table;

INLINE GLOBAL uint32_t *warm_bucket(const warm_table *table, const cached_contact *name)
{
    uint32_t hash = name->collider;
    for (int k = 0; k < 4; k++)
        hash = (hash ^ hash >> 15 ^ name->points[k]) * 0x9E3779B1U;
    return &table->buckets.items[hash % table->count];
}

INLINE void warm_table_put(const warm_table *table, uint32_t n, cached_contact kept, float gap_kept)
{
    kept.friction_force = vec3_scale(cached_contact_normalise(&kept), kept.friction_force);
    table->contacts.items[n] = kept;
    table->links.items[n] = (warm_link){word_swap(warm_bucket(table, &kept), n + 1), gap_kept};
}

// What respond_to_pair has given.
typedef struct pair_outcome {
    pair_response done;
    bool is_old; // it had a penalty
    contact_point found;
    penalty made;
} pair_outcome;

// The first five may be more than their lists hold.
typedef struct pair_counts {
    uint32_t penalties, hits, let_through, doubts, crossings;
    uint32_t may_intersect, has_news;
} pair_counts;

typedef struct piece_tally {
    fixed_sum misapplied;   // m/s: over the piece's mass
    fixed_sum closing_work; // J/kg
    uint32_t sticks;
} piece_tally;

typedef GLOBAL struct device_pairs {
    GLOBAL const struct pair_rules *rules;
    GLOBAL struct device_search *search;
    GLOBAL struct device_blocks *blocks;

    struct warm_table accepted, reviewed;  // from the last step, and from the last solve
    GLOBAL const struct warm_table *table; // of those, the one in use; or NULL

    GLOBAL pair_counts *counts;
    MIRROR_LIST(penalty) penalties;
    uint32_t penalty_count;
    MIRROR_LIST(contact_point) hits; // the pairs that would cross
    MIRROR_LIST(penetration) let_through;
    MIRROR_LIST(pair_outcome) doubts; // the pairs that may be inside a body
    MIRROR_LIST(listed_pair) crossings;

    // Predictions and reviews are numbered, from 1. These go by particle.
    uint32_t round;
    GLOBAL uint32_t *suspected;     // the last in which CCD did not prove one of its pairs clear
    GLOBAL const bool *was_crossed; // as the host has it
    GLOBAL bool *suspects;          // by either of those

    GLOBAL piece_tally *old_tallies, *new_tallies; // (pieces) of penalties reviewed, and made
    GLOBAL last_load *supported;                   // (particles)
    GLOBAL
    uint32_t (*touching)[2]; // a bit for each particle that the filter has, and that has a load
} device_pairs;

// Among the crossings, the `pairing` of a particle inside an analytic collider. Its `patch` is the
// particle.
#define INSIDE_SHAPE 255
