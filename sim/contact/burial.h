// Where a body cuts through itself, as an arm sinks into the torso.
//
// Cloth caught there cannot be outside both parts. So the surface that is buried in another part,
// or too near it to leave room for cloth, touches nothing. The cloth then spans the overlap from
// the crease all round it, as a membrane does, and is about midway when the parts separate.
#ifndef SIM_CONTACT_BURIAL_H
#define SIM_CONTACT_BURIAL_H

#include "sim/contact/obstacle.h"

// Whether the point at `room` outside the spot is inside the same collider at the step's end.
// Always false of one that has never deformed, since cloth could not have been caught in it.
bool spot_is_buried(const obstacle *obstacles, const spot *s, double room);

#endif
