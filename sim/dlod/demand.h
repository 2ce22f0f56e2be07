// How much finer each face should be.
#ifndef SIM_DLOD_DEMAND_H
#define SIM_DLOD_DEMAND_H

#include "sim/contact/contact.h"

// Fills in, for each face of a cloth with detail, its size over the size that it should have to
// last for `ahead` more seconds. False if there is no memory.
bool demand_measure(const trial *t, const contact *c, double ahead, float *demand);

#endif
