// Cloth between two colliders that face each other. The second is known from the last step's loads.
#pragma once

#include "sim/contact/common.h"

// Whether a moving collider leaves it no room. It then stays where it is, and that collider goes
// through.
PORTABLE bool pinch_leaves_no_room(const trial *t, const contact_point *c, bool has_entered);
