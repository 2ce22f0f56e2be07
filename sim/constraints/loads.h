// The loads that cloth puts on colliders and pins, which are numbered in that order.
//
// Each is minus the impulses that it gave the cloth in a step: the solve's residual where the
// filter held a particle, and otherwise the forces of sliding friction, penalties and springs that
// the last solve applied. Collision impulses count too; impact zones and untangling do not.
#pragma once

#include "sim/constraints/pins.h"
#include "sim/contact/filter_contact.h"
#include "sim/contact/penalty.h"
#include "sim/forces/forces.h"

// Of one step: the impulse over the mass of all cloth, and its moment over that and LOAD_ARM.
typedef struct load_sums {
    fixed_sum linear[3], angular[3];
} load_sums;

#define LOAD_ARM 64 // m

// N and N m, or N s and N m s.
typedef struct wrench {
    vec3 force, torque;
} wrench;

typedef GLOBAL struct load_work {
    GLOBAL const struct pin_work *pins;
    GLOBAL const struct forces *forces;
    GLOBAL const struct filter_work *filter; // NULL where nothing can touch
    double mass;                             // kg
    MIRROR_LIST(load_sums) step;             // about the scene's origin
    GLOBAL const penalty *run;               // of penalties
    uint32_t run_count;

    LIST(load_sums) own_step; // without a mirror
    LIST(wrench) frame;       // the mean over it, of the steps so far
} load_work;

struct contact;

void loads_free(load_work *l);
void loads_mirror(load_work *l, mirror *m);

// The first comes after each solve, before contact reviews it; the second once the step is
// accepted. They are false if there is no memory.
bool loads_sum_solve(load_work *l, const struct contact *c);
bool loads_add_step(load_work *l, const struct contact *c);

PASS(add_filter_loads);
PASS(add_penalty_loads);
PASS(add_pin_loads);
