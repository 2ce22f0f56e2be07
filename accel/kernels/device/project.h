// The slices' blocks of the Galerkin matrix Z' A Z, on which the hierarchical basis is built.
//
// A group has one slice, and a thread one row of it under one of the six motions. That adds up the
// forces on its row for each block, and the rows' loads are then summed in order.
#ifndef ACCEL_KERNELS_DEVICE_PROJECT_H
#define ACCEL_KERNELS_DEVICE_PROJECT_H

#include "accel/kernels/device/cg.h"
#include "accel/kernels/device/tree.h"

// Few of a slice's blocks have entries. Those are numbered, and done so many at a time.
enum { MAX_BLOCKS = 1 + (CHILDREN - 1) * 14, BLOCKS_A_ROUND = 6 };

typedef struct slice_memory {
    unsigned is_used[MAX_BLOCKS], rank[MAX_BLOCKS + 1], of_rank[MAX_BLOCKS];
    real3 forces[BLOCKS_A_ROUND][SLICE][RIGID];
} slice_memory;

typedef struct slice_place {
    unsigned first_slice, slice; // of the piece, and its own within that
} slice_place;

// The rows that are in an earlier slice of the piece are in a sibling of the ancestor on this
// level.
INLINE unsigned parting_level(slice_place s, unsigned earlier)
{
    return (31 - leading_zeros(earlier ^ s.slice)) / 2;
}

INLINE unsigned block_number(unsigned earlier, unsigned level)
{
    return (unsigned)(coupling_block(level, (earlier >> 2 * level) % CHILDREN) / RIGID_BLOCK);
}

// One of an earlier piece wraps round.
INLINE unsigned slice_of_row(slice_place s, unsigned row)
{
    return row / SLICE - s.first_slice;
}

INLINE void find_used(slice_place s, GLOBAL const unsigned *start, GLOBAL const unsigned *columns,
                      LOCAL slice_memory *m)
{
    const unsigned first = start[s.first_slice + s.slice], end = start[s.first_slice + s.slice + 1];
    FOR_PLACES (place, (end - first) * SLICE) {
        const unsigned other = slice_of_row(s, columns[(size_t)first * SLICE + place]);
        if (other < s.slice)
            raise_flag(&m->is_used[block_number(other, parting_level(s, other))]);
    }
}

// Z_row times the unit motion, about a point that is `offset` short of the slice's centre.
INLINE real3 mode_at(const context *c, unsigned row, unsigned column, real3 offset)
{
    return filtered(load_filter(c->filter, row),
                    shift_motion(unit6(column), add3(offset, load3(c->arm, row))).linear);
}

// Z_row' force
INLINE real6 load_of(const context *c, unsigned row, real3 force)
{
    const real3 kept = filtered(load_filter(c->filter, row), force);
    return make6(kept, cross3(load3(c->arm, row), kept));
}

INLINE real3 entry_term(const context *c, unsigned start, unsigned row, size_t at, real3 v)
{
    if (start == BUFFER_BEND_START)
        return scale3(slice_scalar(c, row, SLICE_BEND_SCALE) * c->bend_value[at], v);
    return block_term(start == BUFFER_EDGE_START ? c->edge_value : c->dynamic_value, at, v);
}

// A thread's row and motion, and the rank of the first block of this round.
typedef struct row_column {
    unsigned row, column, base;
    real3 own; // the row's motion
} row_column;

// Adds one part's entries to the couplings, and returns their force on the row as its slice moves.
INLINE real3 project_part(const context *c, slice_place s, row_column r, unsigned start,
                          LOCAL slice_memory *m)
{
    GLOBAL const unsigned *starts = start == BUFFER_EDGE_START   ? c->edge_start
                                    : start == BUFFER_BEND_START ? c->bend_start
                                                                 : c->dynamic_start;
    GLOBAL const unsigned *columns = start == BUFFER_EDGE_START   ? c->edge_column
                                     : start == BUFFER_BEND_START ? c->bend_column
                                                                  : c->dynamic_column;
    const real3 zero = make3(0, 0, 0);
    real3 force = zero;
    FOR_SLOTS (at, starts, r.row) {
        const unsigned other = columns[at], slice = slice_of_row(s, other);
        const bool is_earlier = slice < s.slice;
        const unsigned level = is_earlier ? parting_level(s, slice) : 0;
        GLOBAL const real4 *centres = c->centres + s.first_slice;
        const unsigned from = is_earlier ? slice : s.slice;
        const real3 offset =
            sub3(narrow(centres[from]), narrow(centres[from >> 2 * level << 2 * level]));
        const real3 moved = mode_at(c, other, r.column, offset);
        const real3 push = entry_term(c, start, r.row, at, moved);
        force = add3(force,
                     entry_term(c, start, r.row, at, sub3(slice == s.slice ? moved : zero, r.own)));
        const unsigned cell = is_earlier ? m->rank[block_number(slice, level)] - r.base : ~0U;
        if (cell < BLOCKS_A_ROUND) {
            LOCAL real3 *sum = &m->forces[cell][r.row % SLICE][r.column];
            *sum = add3(*sum, push);
        }
    }
    return force;
}

INLINE void project_row(const context *c, slice_place s, unsigned place, unsigned base,
                        LOCAL slice_memory *m)
{
    const unsigned row = (s.first_slice + s.slice) * SLICE + place / RIGID, column = place % RIGID;
    const row_column r = {row, column, base, mode_at(c, row, column, make3(0, 0, 0))};
    for (unsigned cell = 0; cell < BLOCKS_A_ROUND; cell++)
        m->forces[cell][row % SLICE][column] = make3(0, 0, 0);
    real3 force = symmetric_apply(load_symmetric(c->mass, row), r.own);
    force = add3(force, project_part(c, s, r, BUFFER_EDGE_START, m));
    force = add3(force, project_part(c, s, r, BUFFER_BEND_START, m));
    force = add3(force, project_part(c, s, r, BUFFER_DYNAMIC_START, m));
    if (base == 0)
        m->forces[0][row % SLICE][column] = force;
}

KERNEL(project)
{
    SHARED slice_memory m;
    ENTER(c);
    const unsigned index = first * CHUNK_SLICES + GROUP, in_piece = (unsigned)centres[index].w;
    const slice_place s = {index - in_piece, in_piece};
    const unsigned fields = (unsigned)block_fields_of(&c), blocks = fields / RIGID_BLOCK;
    GLOBAL real *own = slice_blocks + (size_t)index * fields;
    FOR_PLACES (block, blocks)
        m.is_used[block] = block == 0;
    SYNC();
    find_used(s, edge_start, edge_column, &m);
    find_used(s, bend_start, bend_column, &m);
    find_used(s, dynamic_start, dynamic_column, &m);
    SYNC();
    FOR_PLACES (block, blocks + 1) {
        unsigned rank = 0;
        for (unsigned before = 0; before < block; before++)
            rank += m.is_used[before];
        m.rank[block] = rank;
        if (block < blocks && m.is_used[block])
            m.of_rank[rank] = block;
    }
    FOR_PLACES (place, fields)
        if (!m.is_used[place / RIGID_BLOCK])
            own[place] = 0;
    SYNC();
    unsigned base = 0;
    do {
        FOR_PLACES (place, SLICE * RIGID)
            project_row(&c, s, place, base, &m);
        SYNC();
        FOR_PLACES (place, least_of(m.rank[blocks] - base, BLOCKS_A_ROUND) * RIGID) {
            const unsigned cell = place / RIGID, column = place % RIGID;
            real6 sum = zero6();
            for (unsigned k = 0; k < SLICE; k++)
                sum = add6(sum, load_of(&c, index * SLICE + k, m.forces[cell][k][column]));
            store6(own + (size_t)m.of_rank[base + cell] * RIGID_BLOCK + (size_t)column * RIGID,
                   sum);
        }
        SYNC();
        base += BLOCKS_A_ROUND;
    } while (base < m.rank[blocks]);
}

#endif
