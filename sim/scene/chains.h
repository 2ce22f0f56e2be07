// Turns chains of vertices into stitches and creases.
//
// Each point of a seam's two sides is at a share of its side's length, and is sewn to the point at
// the same share of the other, where a vertex is added if there is none. Two that are nearly at the
// same share would leave a sliver between them, and so are sewn together. Their cloth's `slides`
// move them at rest until they match, along their sides, in the space of cloth_side.
#pragma once

#include "sim/scene/cloth.h"

// Whether any two of its vertices in a row share an edge.
bool chain_has_edge(const cloth *c, const edge_table *edges, tela_chain chain);

// After cloth_set_rest. Lists the sewn vertices, and sets `slides` and `creases`. The mesh and the
// start may grow. The chains' vertices must exist. False if there is no memory.
bool chains_apply(cloth *c, const tela_cloth_def *def, pool *memory);
