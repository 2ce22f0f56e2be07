// Where the state lives. On one device that can run passes, it stays there from frame to frame, and
// the host has only the positions. Elsewhere these functions do nothing.
#pragma once

#include "sim/world/world.h"

// Sends the world, unless it is there.
tela_status residence_enter(world *w);

// For the host to read the rest of the state between frames.
tela_status residence_fetch(world *w);

// After that, for the host to change it.
void residence_leave(world *w);

// Waits for the device.
tela_status residence_check(world *w);
