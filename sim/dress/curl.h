// Rolls up a flat panel that is sewn to itself, as a sleeve or a waistband is. Its stitches lie in
// its plane, and so could only crumple it.
#pragma once

#include "sim/dress/figure.h"

// Each goes round the nearest part of the body, or else with its front outside.
// That sets the cloth's start. `is_held` flags particles whose panels must stay. False if there is
// no memory.
bool curl_panels(cloth *c, const bool *is_held, figure_set *figures, pool *memory);
