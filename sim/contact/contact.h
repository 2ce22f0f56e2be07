// Contact within a step, in three layers: the filter holds particles on analytic colliders, springs
// in the linear system keep every other pair at its gap, and continuous detection checks the
// result.
#ifndef SIM_CONTACT_CONTACT_H
#define SIM_CONTACT_CONTACT_H

#include "sim/contact/links.h"
#include "sim/contact/tangles.h"

// What one patch of cloth has found. Only one thread at a time works on it.
typedef struct patch_contacts {
    _Alignas(64) spring_list springs; // for next_x
    spring_list solved;               // those of the last solve
    spring_list accepted;             // those of the last step
    size_t cursor;                    // how far the search has come through the earlier springs
    touch_list crossing;
    misfit misfit;
    bool touching; // some pair has no known side
    bool failed;
} patch_contacts;

typedef struct contact {
    bool possible;                     // there are colliders, or cloth touches cloth
    sweep *sweeps;                     // (colliders)
    support *supports, *last_supports; // (particles) of the trial, and of the last step
    double *loads;                     // (particles) N, the most of any spring in the last step
    misfit *misfits;                   // (chunks)

    search search;
    patch_contacts *patches;
    spring_list pulls; // that undo tangles
    touch_list crossing;
    links links;
    failsafe failsafe;
    tangles tangles;
    bool in_doubt; // the trial may have made a crossing

    bool out_of_memory; // once set, no result means anything
    pool memory;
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
