// Which of its possible meshes a cloth has now. Remeshing changes it, and the model follows from
// it.
#pragma once

#include "sim/mesh/tears.h"
#include "sim/scene/cloth.h"

typedef struct topology {
    node_map midpoints; // those that are particles
    tears tears;
    uint32_t count; // of particles: those, the copies, and the given ones not welded to another
    uint32_t *welded_to; // (given particles) itself, or once it has been sewn shut, its joint
    vec3 *layout;        // (given particles) where they lie beside each other: as given, or as sewn
    bool is_wrapped;     // it began so; see dress/dress.h
    uint32_t version;    // goes up with each split, merge and tear
} topology;

// That of the cloth as it was given. False if there is no memory.
bool topology_start(topology *t, const cloth *c, pool *memory);

// Lays it out as the cloth's `start` has it, and shuts the joints that are shut there. Likewise
// false.
bool topology_take_start(topology *t, const cloth *c);

// Adds a midpoint that is missing, or takes out one that is there. Likewise false.
bool topology_set(topology *t, uint32_t node, bool present);

// Adds a copy of a node, which has yet to be given corners. NO_NODE if there is no memory.
uint32_t topology_add_copy(topology *t, uint32_t source);
