// The parts that a mesh falls into when some edges are cut, found only as far as they are asked
// about.
//
// To compare the parts of two vertices, a breadth-first search starts from each, and the one that
// has reached fewer goes on (Even and Shiloach 1981). They stop when they meet or the smaller is
// whole, so a small hole in a large mesh costs little.
#pragma once

#include "sim/math/sparse_set.h"
#include "sim/mesh/edges.h"
#include "sim/mesh/vertex_faces.h"

typedef struct parts {
    const edge_table *edges;
    const vertex_faces *fans;
    sparse_set cut;        // edges
    sparse_set reached;    // vertices
    uint32_t *sets;        // by their places: a union-find of the searches
    struct search *states; // likewise
} parts;

// The fans are not read until it is used. False if there is no memory.
bool parts_build(parts *p, const edge_table *edges, const vertex_faces *fans, uint32_t vertex_count,
                 pool *memory);

// Mends every edge.
void parts_reset(parts *p);

// Cuts the edge between two vertices, or mends it if it is cut. This comes before any question.
void parts_toggle(parts *p, uint32_t a, uint32_t b);

typedef enum part_order { SAME_PART, FIRST_SMALLER, SECOND_SMALLER, EQUAL_PARTS } part_order;

// By their numbers of vertices.
part_order parts_compare(parts *p, uint32_t a, uint32_t b);

// The first adds some bits to those of a vertex's whole part, which has then been reached. The
// second gives those of any vertex that has been.
void parts_mark(parts *p, uint32_t vertex, uint64_t bits);
uint64_t parts_marks(parts *p, uint32_t vertex);
