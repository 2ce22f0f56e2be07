// How much finer each face should be.
//
// A face that stands for a surface which turns by some angle misses it by about the angle times its
// size. That error is held to a share of the finest faces' size, so a coarse face gives way to a
// gentle curve, and the last level is spent on sharp folds alone.
#ifndef SIM_DLOD_DEMAND_H
#define SIM_DLOD_DEMAND_H

#include "sim/contact/contact.h"

// Fills in, for each face of a cloth with detail, its size over the size that it should have to
// last for `ahead` more seconds. A face between two levels answers for the one it is half of. False
// if there is no memory.
bool demand_measure(const trial *t, contact *c, double ahead, float *demand);

#endif
