// Shrinks a sewn garment on to a figure, where it lies smooth and round the right limbs.
#pragma once

#include "sim/dress/threading.h"

// Moves the garment's vertices. False if there is no memory.
bool wrap_garment(garment *g, const threading_list *threadings, const figure *f);
