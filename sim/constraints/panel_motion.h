// While they are sewn, the panels of a cloth are carried towards each other.
//
// Drawn by their stitches alone they would belly out behind their edges, and a shoulder seam would
// arrive at the armpit. So each panel is given the translation that closes its seams best, by least
// squares, and the cloth is damped towards the speed of that. The stitches have only the rest to
// do.
#pragma once

#include "sim/model/model.h"

// Sets the cloth's `panel_shift`, if it has stitches. A pinned panel stays. False if there is no
// memory.
bool panel_motion_plan(scene *s, const state *start, uint32_t cloth_index);

vec3 panel_shift_of(const model *m, uint32_t i);
