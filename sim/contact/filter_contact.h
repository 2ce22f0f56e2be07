// Contact with analytic colliders, as constraints in the solver's filter (Baraff and Witkin 1998).
//
// The filter prescribes the normal velocity of a sliding particle and the whole velocity of a stuck
// one. The solve's final residual is the impulse that this took, and Coulomb's law then says
// whether the particle sticks, slides or lets go.
#pragma once

#include "sim/contact/common.h"

typedef enum filter_mode { FILTER_FREE, FILTER_STICKS, FILTER_SLIDES } filter_mode;

typedef struct filter_contact {
    filter_mode mode;
    uint32_t collider;
    vec3 normal;
    vec3 velocity;           // m/s that takes the particle to its gap, and along with the surface
    vec3 slip;               // the unit direction in which it slides
    double normal_force;     // N along the normal
    double stick_hysteresis; // 1 once a slide has turned back, and less as another goes on
} filter_contact;

typedef GLOBAL struct filter_work {
    GLOBAL const struct trial *trial;
    GLOBAL const uint64_t *yields; // (particles) or NULL; the filter leaves these alone
    // The filter is rigid, and holds a particle against one collider. One that is squeezed, between
    // two or under a great load, is left to penalties for the step.
    GLOBAL bool *squeezed;              // (particles)
    GLOBAL contact_residual *partials;  // (chunks + pieces) by the sum of those two numbers
    GLOBAL contact_residual *of_pieces; // as of the last prediction or review
} filter_work;

// False if there is no memory.
bool filter_build(filter_work *work, const trial *t, contact_residual *of_pieces, pool *memory);
void filter_mirror(const filter_work *work, mirror *m);

// The first carries each over from the last step, or finds one for where the particle is heading.
// The second brings them up to date with the solve. After either and mirror_wait, the third sets
// each piece's residual.
void filter_contacts_predict(const filter_work *work);
void filter_contacts_review(const filter_work *work);
void filter_contacts_sum(const filter_work *work);

void filter_contacts_constrain(const filter_work *work);
void filter_contacts_accept(state *s);

// N s that the solve has given a particle that is held, before the review.
PORTABLE vec3 filter_applied_impulse(const filter_work *work, uint32_t i);

PASS(predict_filter);
PASS(review_filter);
PASS(constrain_filter);
