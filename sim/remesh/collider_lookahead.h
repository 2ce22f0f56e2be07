// The curved collider that each particle is about to meet, by extrapolating its motion.
#pragma once

#include "sim/collision/sdf.h"
#include "sim/model/placing.h"

// For the particles of cloths with detail: the direction away from a collider now, and the least
// distance from it over the next `ahead` seconds, which is infinite if none is near.
void collider_lookahead(const trial *t, double ahead, sdf_sample *lookahead);
