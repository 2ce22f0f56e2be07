// A frame, as a list of phases: DLOD, the steps, and the welding of seams.
#pragma once

#include "sim/world/world.h"

// Builds the world, and brings it to the start of the first frame.
tela_status frame_start(world *w);

// To be called inside team_run.
tela_status frame_advance(world *w);

// Fills in the statistics that describe the state, as opposed to the work. From a device it
// fetches the positions and the velocities.
tela_status frame_describe(world *w);

// Between frames: stops every particle.
tela_status frame_halt(world *w);
