// A scene that has come to rest takes long steps, since it has no motion for them to damp. One that
// sets anything moving is taken again at the usual length.
#pragma once

#include "sim/world/world.h"

// s, for the step that starts the coming frame; or 0 if the scene is not at rest.
double rest_step(world *w);

// Whether the step that is being tried leaves it so.
bool rest_goes_on(world *w);
