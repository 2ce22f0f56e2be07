// Continuous collision detection (CCD) of one pair whose points move in straight lines, by
// conservative advancement (Mirtich 1996) with a separating plane.
#pragma once

#include "sim/collision/distance.h"

typedef enum ccd_result { CCD_MISS, CCD_HIT, CCD_INITIAL_OVERLAP } ccd_result;

// CCD_MISS proves that, beyond `radius`, the pair keeps `clearance` or half its first distance
// all the way. CCD_HIT gives the last points at which that was known.
PORTABLE ccd_result ccd_conservative_advance(pair_kind kind, const vec3 from[4], const vec3 to[4],
                                             double radius, double clearance, closest *meeting);
