// A vertex that is near a surface is near all the faces round its closest point. If each pushed,
// the edges of a flat surface would be ridges to it. So a pair pushes only where the distance has a
// local minimum, as in offset geometric contact (Chen et al. 2025), and then only one face of those
// there.
#pragma once

#include "sim/contact/common.h"
#include "sim/mesh/vertex_faces.h"

// The share of the force law that a pair bears. `fans` are the cloth's.
PORTABLE double pair_share(const trial *t, const vertex_faces *fans, const swept_pair *pair,
                           const contact_point *found, bool has_penalty);
