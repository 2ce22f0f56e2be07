// Tearing, between two steps; see tear_sites.h and mesh/tears.h.
//
// With detail, the faces at a site are first split as far as they can be, and it tears after a
// later step. Then each particle whose faces the cut edges have parted gets a copy. Mass stays with
// the faces and a copy has its source's velocity, so momentum is kept too.
#pragma once

#include "sim/world/world.h"

// Rebuilds, if it changes anything. The next step is then short enough for the tear to run.
tela_status tear_overloaded(world *w);
