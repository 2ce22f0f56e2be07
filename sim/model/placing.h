// Puts the colliders where they are at two instants, both within the coming frame.
#pragma once

#include "sim/model/model.h"
#include "sim/model/trial.h"

// For the host's own queries.
void trial_place_collider(const trial *t, size_t index, instant from, instant to);
void trial_place_colliders(const trial *t, instant from, instant to);

// For passes, wherever they run.
void trial_place_for_passes(const trial *t, instant from, instant to);
