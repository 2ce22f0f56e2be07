// The curved collider that each particle is about to meet.
#ifndef SIM_DLOD_OUTLOOK_H
#define SIM_DLOD_OUTLOOK_H

#include "sim/contact/contact.h"
#include "sim/contact/shapes.h"

// For the particles of cloths with detail: the direction away from a collider now, and the least
// distance from it over the next `ahead` seconds, which is infinite if none is near.
void outlook_find(const trial *t, contact *c, double ahead, clearance *outlook);

#endif
