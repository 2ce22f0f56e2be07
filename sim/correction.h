// What is done with the system's solution.
//
// A solve that stops early leaves a residual, and its sum and its moment are momentum that the
// cloth should have had. Where nothing is held, both are made good: the first at once, the second
// through the next step's forces, since at once it could overshoot against the cloth's tension.
#ifndef SIM_CORRECTION_H
#define SIM_CORRECTION_H

#include "sim/trial.h"

typedef struct spin {
    vec3 centre;
    vec3 rate; // rad/s
} spin;

// Adds the solution to next_v and next_x, and returns the spin that is still owed.
spin correction_apply(const trial *t);

#endif
