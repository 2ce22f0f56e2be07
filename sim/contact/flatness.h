// Cloth that is too flat to touch itself.
//
// While all the normals of a patch and its neighbours lie well within a half-space, that piece is a
// height field over a plane and cannot meet itself, unless one part of its border is carried over
// another. So a flat patch is not searched against its neighbours, except border against border.
#ifndef SIM_CONTACT_FLATNESS_H
#define SIM_CONTACT_FLATNESS_H

#include "sim/contact/search.h"

// Only where the particles are closer together than a few thicknesses. There neighbours are always
// within reach of each other, and would otherwise have to be examined pair by pair.
static inline bool flatness_matters(const cloth *c)
{
    return sqrt(c->info.area / c->topology.count) < 3 * c->fabrics.items[0].material.thickness;
}

// Bounds the patch's normals over the whole step.
void flatness_measure(const patch *p, const uint32_t *vertices, const query *q, patch_state *state);

// `states` are those of the surface's patches, and all are measured.
bool flatness_holds(const patchwork *s, const patch_state *states, uint32_t index);

#endif
