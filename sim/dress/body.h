// What is to be dressed, as a signed distance field on a grid: the union of the colliders that are
// neither planes nor boxes.
#pragma once

#include "sim/collision/sdf.h"

typedef struct body {
    vec3 origin;       // of cell 0
    double cell, size; // m: of a cell, and the body's greatest extent
    int32_t counts[3];
    float *distances; // m, negative inside; x varies fastest
} body;

static inline bool is_part_of_body(const collider_geometry *o)
{
    return o->shape->kind != TELA_PLANE && o->shape->kind != TELA_BOX;
}

// Of colliders at the start of their step, of which at least one is part of it. The cells within
// their bounds are no more than so many. False if there is no memory.
bool body_build(body *b, const collider_geometry *colliders, uint32_t count, double most_cells,
                pool *memory);

// Joins a closed mesh to it, as far as the grid reaches. Likewise false.
bool body_add(body *b, const collider_shape *closed);

static inline size_t body_cell_count(const body *b)
{
    return (size_t)b->counts[0] * (size_t)b->counts[1] * (size_t)b->counts[2];
}

static inline int32_t body_index(const body *b, int32_t x, int32_t y, int32_t z)
{
    return x + b->counts[0] * (y + b->counts[1] * z);
}

static inline vec3 body_point(const body *b, int32_t index)
{
    const int32_t x = index % b->counts[0], y = index / b->counts[0] % b->counts[1];
    const int32_t z = index / b->counts[0] / b->counts[1];
    return vec3_mad(b->origin, b->cell, (vec3){x, y, z});
}

// Trilinear. Off the grid the distance is infinite.
sdf_sample body_sample(const body *b, vec3 p);
