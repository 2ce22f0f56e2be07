// Contact cannot tell the sides of things that coincide. So each new lip of a tear moves towards
// the middle of its own faces, by the least gap that contact keeps. In a crumple that may cross the
// other lip, and the two are then moved off the surface too, one way and then the other.
#pragma once

#include "sim/world/world.h"

// After the rebuild; `copies` has each cloth's count before it. False if there is no memory.
bool lips_part(world *w, const uint32_t *copies);
