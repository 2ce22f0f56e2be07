// The way out of a crossing: pairs that draw the wrong end of an edge back through the face.
#pragma once

#include "sim/contact/penetrations.h"
#include "sim/contact/tangle.h"
#include "sim/mesh/parts.h"

typedef LIST(pull) pull_list;

// These add to `pulls`, and are false if there is no memory. The first marks the parts that a
// collider has cut off, which must be free to come back; and lists what has no room to.
bool pulls_from_colliders(pull_list *pulls, const crossing_list *all, const trial *t, parts *p,
                          penetration_list *no_room);
bool pulls_from_cloth(pull_list *pulls, const crossing_list *all, const trial *t);
