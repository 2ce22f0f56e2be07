// Contact within a step, in three layers: the filter holds particles on analytic colliders, springs
// in the linear system keep every other pair at its gap, and continuous detection checks the
// result.
#ifndef SIM_CONTACT_CONTACT_H
#define SIM_CONTACT_CONTACT_H

#include "sim/contact/failsafe.h"
#include "sim/contact/pairs.h"

typedef struct contact {
    bool possible; // there are colliders, or cloth touches cloth
    scenery scenery;

    // These depend on the cloth's topology.
    supports supports;
    pairs pairs;
    links links;
    failsafe failsafe;
    tangles tangles;
    spring_list pulls; // that undo the tangles

    bool out_of_memory; // once set, no result means anything
} contact;

// Also looks for crossings at the start.
void contact_build(contact *c, const trial *t);
void contact_free(contact *c);

// Finds the contacts that next_x would make.
void contact_predict(contact *c, const trial *t);

// Adds them to the system.
void contact_constrain(contact *c, const trial *t);

// Brings them up to date after a solve.
misfit contact_review(contact *c, const trial *t);

// Changes next_x so that nothing crosses on the way there. False if a shorter step is needed; if
// there can be none, it does what it can.
bool contact_enforce(contact *c, const trial *t, bool last_resort);

// After x has become next_x: the trial's contacts are those that the next step starts from.
void contact_accept(contact *c, const trial *t);

uint32_t contact_count(const contact *c, const model *m);

// Adds TELA_TOUCHES_ flags, by particle.
void contact_flag(const contact *c, const model *m, uint8_t *flags);

#endif
