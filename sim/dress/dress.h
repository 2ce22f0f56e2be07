// Puts garments on a figure before the first step.
//
// To draw flat panels together round a body is slow, and they snag on it. So a garment's seams are
// shut at once, each opening is threaded on a limb of the body's skeleton, and the whole is shrunk
// on to the body, where it lies smooth and crosses nothing. That is its rest shape as the time for
// sewing begins. It then grows to its pattern's size, under its weight and with contact, and so
// folds as cloth does.
#pragma once

#include "sim/model/state.h"

// Sets the `start` of each cloth that is a garment: one piece once it is sewn, held by no pin, and
// with two openings or more that go round the figure. Others may get one from curl.h. The colliders
// are those of the start. False if there is no memory.
bool dress_cloths(scene *s, const state *start, const collider_geometry *colliders);
