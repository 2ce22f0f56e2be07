// Pins within a step. An exact pin prescribes a particle's velocity; the others are springs.
#ifndef SIM_PINS_H
#define SIM_PINS_H

#include "sim/trial.h"

// Sets `pinned`, and next_v where it is true.
void pins_prescribe(trial *t);

void pins_add_springs(const trial *t);

static inline bool pin_holds(const pin *p, double time)
{
    return !p->loose && time + 1e-9 < p->release;
}

// Now or later. Once it does not, detail is free to take them away.
static inline bool pin_needs_particles(const pin *p, double time)
{
    return p->loose || pin_holds(p, time);
}

#endif
