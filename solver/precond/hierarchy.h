// The levels of one island's multigrid, and the patterns of their matrices.
//
// A node has six unknowns: a rigid motion about its centre. Level 0 has a node for each slice, and
// each further level joins four neighbours in the order into one, until few enough are left for a
// direct solve. Only nodes that are already whole pieces are joined across pieces.
#pragma once

#include "solver/system.h"

enum { BRANCH = 4 };

// Gauss-Seidel runs in order through each group of this many nodes, and the groups in parallel.
enum { GROUP_NODES = 64 };

// The earlier slices that the edge and bend parts couple each one to, in compressed rows.
typedef struct slice_graph {
    uint32_t *start; // (slices + 1)
    LIST(uint32_t) neighbours;
    uint32_t *node;        // (slices) each one's number in its island
    uint16_t *constrained; // (slices) a bit for each row whose filter is not the identity
    pool memory;
} slice_graph;

// A level's matrix is symmetric, so only its lower triangle is stored, by rows. The upper one is a
// list of references to that.
typedef struct upper_block {
    uint32_t column, block;
} upper_block;

// Part of a row: first what couples the node to its own group, and then the rest.
typedef struct half_row {
    uint32_t first, outside, end;
} half_row;

typedef struct node {
    half_row lower; // of blocks; the diagonal one comes before them
    half_row upper; // of mirrors
    span children;  // on level 0, its slice
    uint32_t parent, piece;
    double centre[3];
} node;

static inline uint32_t diagonal_of(const node *n)
{
    return n->lower.first - 1;
}

typedef struct level {
    LIST(node) nodes;
    LIST(uint32_t) columns; // (blocks)
    LIST(upper_block) mirrors;
    // These are of the types in block6.h.
    void *blocks;  // below the last level, the set-up leaves each diagonal one inverted
    void *offsets; // from the parent's centre
    void *rhs, *smoothed, *solution;
} level;

// Sets of the last level's nodes.
#define BIT(k) ((uint64_t)1 << (k))
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_BITS(k, set)                                                                           \
    for (uint64_t left_ = (set), k; left_ && (k = (uint64_t)__builtin_ctzll(left_), true);         \
         left_ &= left_ - 1)
// NOLINTEND(bugprone-macro-parentheses)

// The sparse Cholesky factor of the last level, by columns, in a minimum-degree order.
typedef struct top_factor {
    uint8_t node[MAX_TOP_NODES], place[MAX_TOP_NODES]; // that order, and its inverse
    uint64_t below[MAX_TOP_NODES];                     // the places of a column's other blocks
    uint16_t start[MAX_TOP_NODES + 1];
    void *blocks;
} top_factor;

typedef struct hierarchy {
    uint32_t depth;
    LIST(level) levels; // with spare ones
    top_factor top;
    LIST(uint32_t) row, seen; // scratch
    char *numbers;
    size_t bytes, capacity; // of those
    pool memory;
    bool out_of_memory;
} hierarchy;

// False if there is no memory.
bool slice_graph_build(slice_graph *g, const linear_system *s);
void slice_graph_free(slice_graph *g);

// Whether the dynamic part couples only slices that are neighbours already, as creases do.
bool slice_graph_has_dynamic_part(const slice_graph *g, const linear_system *s);

// All but the numbers. A zeroed hierarchy is empty, and one that is built again keeps its memory.
void hierarchy_build(hierarchy *h, const linear_system *s, const slice_graph *g, uint32_t index);
void hierarchy_free(hierarchy *h);

// ---- The numerical part, for each instruction set and precision ---------------------------------

typedef struct multigrid_job {
    const linear_system *system;
    const slice_graph *graph;
    hierarchy *hierarchy;
    team *threads; // or NULL, for the calling thread alone
    uint32_t level;
} multigrid_job;

typedef struct multigrid_kernels {
    team_task *mark_constrained; // on each chunk, before any set-up
    void (*set_up)(multigrid_job j);
    void (*apply)(multigrid_job j); // coarse = C coarse, and the sums of r' P^-1 r
    void (*add_to_solution)(multigrid_job j, size_t slice); // its share of the last cycle's result
} multigrid_kernels;
