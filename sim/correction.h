#ifndef SIM_CORRECTION_H
#define SIM_CORRECTION_H

#include "sim/trial.h"

// Adds the system's solution to next_v and next_x.
void correction_apply(const trial *t);

#endif
