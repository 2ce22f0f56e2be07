// Takes the beads out of the folds of a cloth that was refined by bisection.
//
// Where a square is split at its centre, the faces there often lie in one plane between two
// creases. Those vertices' own normals would show as a row of beads along the fold, and their
// strains as dots, since their edges run in so few directions. They take their neighbours' instead.
#ifndef RENDER_CENTRES_H
#define RENDER_CENTRES_H

#include "render/surface.h"

// Vertices whose sources have the same `place` (source_count) count as one, so that nothing shows
// along a seam of the UVs. False if there is no memory.
bool centres_ease(surface *s, const uint32_t *place, uint32_t source_count);

#endif
