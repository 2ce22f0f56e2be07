// Moves the cloth near each opening, as it was placed, until its limb runs through it.
#pragma once

#include "sim/dress/threading.h"

void place_openings(const threading_list *all, garment *g, const figure *f);
