// What keeps the promise when the solve has not: next_x is changed until no pair crosses.
//
// First the pairs are pushed apart by impulses (Bridson, Fedkiw and Anderson 2002). As a last
// resort the particles of pairs that still cross are joined into zones that move as one, which they
// can do without touching (Provot 1997). Both keep the cloth's momentum.
#ifndef SIM_CONTACT_FAILSAFE_H
#define SIM_CONTACT_FAILSAFE_H

#include "sim/contact/touch.h"

typedef struct failsafe {
    LIST(struct barrier) barriers;
    bool *moved;        // (particles) by the last round
    uint32_t *leader;   // (particles) of a particle's zone, or NO_PARTICLE
    struct zone *zones; // (particles) by leader
    LIST(uint32_t) members;
    pool memory;
} failsafe;

// These are false if there is no memory.
bool failsafe_build(failsafe *f, const model *m);
void failsafe_free(failsafe *f);

// Forgets all pairs and zones.
void failsafe_reset(failsafe *f);

// A round adds the pairs that cross to those of earlier rounds, and answers them all.
bool failsafe_push(failsafe *f, const trial *t, const touch_list *crossing);
bool failsafe_freeze(failsafe *f, const trial *t, const obstacle *obstacles,
                     const touch_list *crossing);

#endif
