// Puts the layers of a piece that is folded flat in an order.
//
// Its panels, which flat creases bound, are numbered depth first from one that is at an end. That
// is the order of an accordion, and so is free of crossings wherever the creases do not meet.
#pragma once

#include "sim/model/model.h"
#include "sim/model/trial.h"

// By particle: its panel's number, times the direction in which the panels are stacked; zero but in
// pieces with a particle that is `folded`. It lives in `memory`, and is NULL if that runs out.
const vec3 *flat_folds_find(const trial *t, const bool *folded, pool *memory);
