// The repulsion and friction of one close pair, as a spring inside the implicit solve.
//
// A spring is as soft as its load allows, which keeps the system well conditioned, and it stiffens
// whenever it is pressed through half of its gap. Along the surface it is anchored: it holds the
// force that it had, and the anchor slips only past Coulomb's limit, so cloth at rest does not
// creep.
#ifndef SIM_CONTACT_SPRING_H
#define SIM_CONTACT_SPRING_H

#include "sim/contact/touch.h"

typedef struct spring {
    uint64_t key;
    uint32_t particles[4];
    uint32_t first_side;
    double weight[4];
    vec3 normal;
    double friction;
    spot on; // the collider, if there is one

    double stiffness; // N/m
    double load;      // N along the normal, by the last solve
    vec3 anchor;      // N of friction at the start of the step
    vec3 grip;        // N of friction at next_x
    bool slides;

    // What the solve sees, on the first side: force - resistance * (its further displacement).
    vec3 force;
    symmetric resistance;
} spring;

typedef LIST(spring) spring_list;

typedef struct spring_history {
    const spring *previous; // the same pair in the last solve, or NULL
    bool new_step;          // that solve belonged to the last step
    double nearby_load;     // N, the most that its particles bore in the last step
    double least_stiffness; // N/m
} spring_history;

// False if the pair needs no spring, or nothing in it can move.
bool spring_make(const trial *t, const touch *c, spring_history history, spring *s);

// Notes the load that the solve gave it. Returns the impulse that it should not have applied.
double spring_review(const trial *t, spring *s);

#endif
