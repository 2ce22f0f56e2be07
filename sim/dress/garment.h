// A cloth with every seam shut, and its openings: the loops of border that are left.
#pragma once

#include "sim/collision/collider_geometry.h"
#include "sim/scene/cloth.h"

enum { MAX_OPENINGS = 16 };

typedef struct garment_edge {
    uint32_t ends[2];
    double length; // m at rest; along a gather, that of the shorter side
} garment_edge;

typedef struct opening {
    uint32_t *vertices, *edges;
    uint32_t count, edge_count;
    double length;    // m at rest
    vec3 centre;      // as placed
    vec3 outwards;    // from the cloth through it, as placed
    float *distances; // (vertices) m through the cloth, or infinity
} opening;

static inline vec3 opening_centre(const opening *o, const vec3 *x)
{
    vec3 centre = {0, 0, 0};
    for (uint32_t k = 0; k < o->count; k++)
        centre = vec3_mad(centre, 1.0 / o->count, x[o->vertices[k]]);
    return centre;
}

// Its vertices are the cloth's given particles. Those that are sewn into another have no edges.
typedef struct garment {
    uint32_t vertex_count, edge_count;
    vec3 *x; // in the scene; where several were placed, their mean
    garment_edge *edges;
    const uint32_t *faces; // (face_count x 3)
    uint32_t face_count;
    uint32_t *first_link, *links;   // (vertices + 1), and the edges at each
    double spacing;                 // m, of its mean edge
    opening openings[MAX_OPENINGS]; // the longest
    uint32_t opening_count;
} garment;

// False if there is no memory.
bool garment_build(garment *g, const cloth *c, pool *memory);

// As it lies now, with a fan over each opening. Likewise false.
bool garment_close(const garment *g, collider_shape *closed, pool *memory);

static inline bool garment_has(const garment *g, uint32_t vertex)
{
    return g->first_link[vertex + 1] > g->first_link[vertex];
}
