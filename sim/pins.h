// Pins within a step. An exact pin prescribes a particle's velocity; the others are springs.
#ifndef SIM_PINS_H
#define SIM_PINS_H

#include "sim/trial.h"

// Sets `pinned`, and next_v where it is true. False if there is no memory.
bool pins_prescribe(trial *t);

void pins_add_springs(const trial *t);

static inline bool pin_holds(const pin *p, double time)
{
    return !p->loose && time + 1e-9 < p->release;
}

#endif
