// Contact within a step.
#ifndef SIM_CONTACT_CONTACT_H
#define SIM_CONTACT_CONTACT_H

#include "sim/contact/supports.h"

typedef struct contact {
    sweep *sweeps;                     // (colliders)
    support *supports, *last_supports; // (particles) of the trial, and of the last accepted step
    misfit *misfits;                   // (chunks)
    pool memory;
} contact;

// False if there is no memory.
bool contact_build(contact *c, const trial *t);
void contact_free(contact *c);

// Finds the contacts that next_x would make.
void contact_predict(contact *c, const trial *t);

// Adds them to the system.
void contact_constrain(contact *c, const trial *t);

// Brings them up to date after a solve.
misfit contact_review(contact *c, const trial *t);

// Makes the trial's contacts those that the next step starts from.
void contact_accept(contact *c);

uint32_t contact_count(const contact *c, const model *m);

// Adds TELA_TOUCHES_ flags, by particle.
void contact_flag(const contact *c, const model *m, uint8_t *flags);

#endif
