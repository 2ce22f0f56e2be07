// Contact response within a step, in three layers: filter constraints on analytic colliders;
// penalties in the linear system for every other pair; and where CCD finds that those have failed,
// collision impulses and then impact zones.
#pragma once

#include "sim/contact/carry.h"
#include "sim/contact/device_contact.h"
#include "sim/contact/impact_zones.h"
#include "sim/contact/impulses.h"
#include "sim/contact/untangle.h"

// It is built anew for each topology.
typedef struct contact {
    bool possible; // as the trial's may_touch
    broad_phase detection;
    carry_work carry;
    filter_work filter;
    uint32_t held; // particles that it had in the last step
    pairs pairs;
    device_contact *device; // under a mirror, this finds them
    half_space_list half_spaces;
    impact_zones zones;
    untangler tangles;
    bool *moved;                 // (particles) by the last round of impulses or zones
    contact_residual *residuals; // (pieces) as of the last prediction or review
    pool memory;
    bool out_of_memory; // once set, no result means anything
} contact;

// For the trial's model, and looks for crossings. It takes over the cache, which is what the last
// step left, in this model's numbering.
void contact_build(contact *c, const trial *t, contact_cache *cache);
void contact_free(contact *c);

// The first is false if there is no memory, and the second comes after mirror_commit. The third
// brings the cache and contact's attributes up to date for the host, and the last is for when the
// mirror is cleared.
bool contact_mirror(contact *c, dynamic_blocks *blocks, mirror *m);
void contact_enter_mirror(contact *c);
void contact_fetch(contact *c);
void contact_leave_mirror(contact *c);

// Free the cache whatever the result. False if there is no memory.
bool contact_save_cache(const contact *c, contact_cache *cache);

// Once, at the start: see coplanar.h.
void contact_part_coplanar(contact *c, const trial *t);

// Between steps, once particles have been moved without CCD.
void contact_look_for_crossings(contact *c, const trial *t);

// Finds the contacts that next_x would make.
void contact_predict(contact *c, const trial *t);

// Adds them to the system: the filter and the untangling, and then the penalties.
void contact_constrain(contact *c, dynamic_blocks *blocks);
void contact_add_penalties(const contact *c, dynamic_blocks *blocks);

// The penalties lie in runs, wherever the passes are. False past the last.
bool contact_penalty_run(const contact *c, uint32_t k, const penalty **first, uint32_t *count);

// Brings them up to date after a solve.
void contact_review(contact *c);

// At the start of the step.
static inline bool contact_is_crossed(const contact *c)
{
    return c->tangles.crossings.count > 0;
}

// As of the last review.
static inline bool contact_would_cross(const contact *c)
{
    return c->pairs.crossing.count > 0;
}

// Changes next_x so that nothing crosses on the way there. False if a shorter step is needed; if
// there can be none, it does what it can.
bool contact_enforce(contact *c, const trial *t);

// After x has become next_x: the trial's contacts are those that the next step starts from. Adds
// what colliders have passed through to the stats.
void contact_accept(contact *c, const trial *t, tela_frame_stats *stats);

// Between frames: whether the particles can go straight from x to next_x, without crossing anything
// or pressing deep into a gap. Sets `refused` for those that cannot. Particles that share a `joint`
// may meet; that array may be NULL.
bool contact_check_move(contact *c, const trial *t, const uint32_t *joint, bool *refused);

// Sets the counts of contacts and crossings, and names a crossing.
void contact_describe(const contact *c, const trial *t, tela_frame_stats *stats);

// Adds TELA_TOUCHES_ flags, by particle.
void contact_flag(const contact *c, const trial *t, uint8_t *flags);
