// The DLOD phase: between frames, particles come where the cloth folds and go where it lies flat.
#ifndef SIM_DLOD_DLOD_H
#define SIM_DLOD_DLOD_H

#include "sim/sim.h"

// Before a frame's steps. Most frames it does nothing.
tela_status dlod_review(tela_sim *sim);

// Splits the faces whose demand is above 1, merges those where it is low, and rebuilds.
tela_status dlod_follow(tela_sim *sim, const float *demand);

#endif
