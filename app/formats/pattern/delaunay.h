// The constrained Delaunay triangulation of a polygon and points within it.
//
// Points are inserted one at a time with Lawson's flips, and the polygon's sides are then recovered
// by Sloan's. Coordinates are integers, so every predicate is exact.
#pragma once

#include "app/base/arena.h"

enum { GRID_SIZE = 1 << 26 };

// From 0 to GRID_SIZE.
typedef struct grid_point {
    int32_t x, y;
} grid_point;

// Side 3 t + k of triangle t runs anticlockwise, from its corner k to the next.
typedef struct triangle_side {
    uint32_t from; // a vertex
    uint32_t twin; // the same edge in the triangle beyond
    bool is_inside;
} triangle_side;

typedef struct delaunay_vertex {
    grid_point at;
    uint32_t side; // one that starts here
} delaunay_vertex;

// The polygon's vertices come first, anticlockwise, then three that enclose everything, and then
// those within.
typedef struct delaunay {
    ARRAY(delaunay_vertex) vertices;
    ARRAY(triangle_side) sides;
    uint32_t corner_count; // of the polygon
    uint32_t faults[2];    // if it is not simple: the first vertices of two sides that meet
    bool out_of_memory;
    ARRAY(uint32_t) suspects; // scratch
} delaunay;

enum { ENCLOSING_VERTICES = 3 };

// In this order. Each is false if the polygon is not simple or there is no memory. Call
// delaunay_free whatever the result.
bool delaunay_start(delaunay *d, const grid_point *corners, uint32_t count);
bool delaunay_add(delaunay *d, grid_point inner);
bool delaunay_constrain(delaunay *d);

// After those. The first moves each inner vertex to the mean of itself and its neighbours, and the
// second adds one in the middle of a side that is not the polygon's.
bool delaunay_smooth(delaunay *d);
bool delaunay_split(delaunay *d, uint32_t side);

void delaunay_free(delaunay *d);

static inline uint32_t next_side(uint32_t side)
{
    return side % 3 == 2 ? side - 2 : side + 1;
}

static inline bool is_polygon_side(const delaunay *d, uint32_t a, uint32_t b)
{
    const uint32_t n = d->corner_count;
    return a < n && b < n && ((a + 1) % n == b || (b + 1) % n == a);
}
