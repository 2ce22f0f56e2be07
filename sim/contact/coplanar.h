// Cloth that starts exactly on other cloth has no side for contact to keep it on, so it is parted.
//
// A piece is lifted off the earlier ones that it lies on, by a tenth of its thickness for each.
// Where a piece lies on itself, as a garment that was laid flat does, each side moves along its
// normal. A vertex that meets a face at an angle is nudged off it.
#pragma once

#include "sim/collision/broad_phase.h"
#include "sim/model/model.h"
#include "sim/model/trial.h"

// Sets next_x to the parted positions, and `any` if they differ from x. False if there is no
// memory.
bool coplanar_part(broad_phase *s, const trial *t, bool *any);
