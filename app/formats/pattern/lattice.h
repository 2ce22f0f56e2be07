// The inner vertices of a panel: a lattice of equilateral triangles, kept clear of its outline.
#pragma once

#include "app/formats/pattern/delaunay.h"

// Adds them to a triangulation that has been started. The spacing is in units of its grid.
bool lattice_fill(delaunay *d, double spacing);
