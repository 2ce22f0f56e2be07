// Where one side of a seam is longer than the other, it is gathered on to it.
//
// Real cloth takes up the excess in folds that are finer than the mesh, so a mesh would stretch the
// shorter side instead. The longer side therefore rests at the shorter one's length, and comes back
// to its own over the next few edges, where the mesh can fold.
#pragma once

#include "sim/scene/cloth.h"

// Sets the cloth's `gathers`, once it has its joints and its rest shape. False if there is no
// memory.
bool gathers_plan(cloth *c, pool *memory);
