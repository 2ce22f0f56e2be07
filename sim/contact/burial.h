// Where a body cuts through itself, as an arm sinks into the torso.
//
// Cloth caught there cannot be outside both parts. So the surface that is buried in another part,
// or too near it to leave room for cloth, touches nothing. The cloth then spans the overlap from
// the crease all round it, as a membrane does, and is about midway when the parts separate.
#ifndef SIM_CONTACT_BURIAL_H
#define SIM_CONTACT_BURIAL_H

#include "sim/contact/obstacle.h"

// Whether a point in the collider's frame is inside it at the step's end. It is quickest told along
// the `normal` of the surface nearby. Always false of a collider that has never deformed, since it
// cannot have closed on anything.
bool point_is_buried(const obstacle *o, vec3 point, vec3 normal);

// The same, of the point at `room` outside a spot.
bool spot_is_buried(const obstacle *obstacles, const spot *s, double room);

#endif
