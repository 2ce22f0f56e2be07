// Whether a point is inside a mesh, by its winding number along two rays.
//
// It finds where a body cuts through itself, as an arm sinks into the torso. Cloth caught there
// cannot be outside both parts. So contact ignores the surface that is inside another part, or too
// near it to leave room for cloth. The cloth then spans the overlap as a membrane does, and is
// about midway when the parts separate.
#pragma once

#include "sim/collision/ray.h"

// Whether a point in the collider's frame is inside it at the step's end. It is quickest told along
// the `normal` of the surface nearby.
PORTABLE bool point_is_inside(const collider_geometry *o, vec3 point, vec3 normal);

// The same, of the point at `room` outside `s`. Always false of a collider that has never
// deformed, since it cannot have closed on anything.
PORTABLE bool surface_point_is_inside(const collider_geometry *colliders, surface_point s,
                                      double room);

typedef enum sides_seen { SEEN_OUTSIDE = 1, SEEN_INSIDE, SEEN_BOTH } sides_seen;

// The two halves of that. The first goes by the point's vertices, and only where they disagree
// does it need rays of its own, from the second.
PORTABLE sides_seen surface_point_sides(const collider_geometry *colliders, surface_point s);
PORTABLE probe surface_point_probe(const collider_geometry *o, surface_point s, double room);

// By CHUNK vertices, for each end of the frame in turn: what the first would learn one by one. On a
// GPU, one thread that stopped to cast rays would hold up a whole pass.
PASS(find_insides);
