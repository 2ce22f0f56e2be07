// Rolls up a flat panel that is sewn to itself, as a sleeve or a waistband is. Its stitches lie in
// its plane, and so could only crumple it.
#pragma once

#include "sim/dress/body.h"
#include "sim/scene/cloth.h"

// Each goes round the nearest part of the body, or else with its front outside; `b` may be NULL.
// That sets the cloth's start. `is_held` flags particles whose panels must stay. False if there is
// no memory.
bool curl_panels(cloth *c, const bool *is_held, const body *b, pool *memory);
