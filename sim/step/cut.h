// Cuts: frames in which colliders and pins jump, and do not move.
//
// Before such a frame each that jumps is put where it will end, less its rigid motion in the frame
// before, and what deforms is put there as nearly as a rigid motion can. Each cloth is carried
// along by its first pin that holds; or else by the nearest collider that jumps, if that is beside
// it; or else with cloth that it is tacked to or touches. The frame is then simulated as any other,
// and has only that motion and what is left of the deformation.
#pragma once

#include "sim/world/world.h"

// Before each frame's steps. If no cut is due, it notes the moves.
tela_status cut_if_due(world *w);
