// Every cloth as one mesh in the solver's order, with lumped masses. It changes only with the
// topology.
#pragma once

#include "sim/math/vec3.h"
#include "sim/mesh/edges.h"
#include "sim/tela.h"

// A connected part of a cloth: a run of particles, of faces and of the linear system's rows.
typedef struct piece {
    span particles, faces, slices, segments;
    uint32_t slice_size; // particles in each of its slices; the other rows are padding
    double mass, area;   // kg, m^2
    double radius;       // m, of gyration about its centre
    double damping;      // s, its greatest
    double stiffness;    // 1 / s^2: its greatest stretch stiffness, over a mean particle's mass
} piece;

typedef struct particle_pair {
    uint32_t a, b;
} particle_pair;

// A particle that detail has made; or a tear, and then both ends are the one that it has left.
typedef struct midpoint {
    uint32_t particle;
    particle_pair ends;
} midpoint;

typedef GLOBAL struct model {
    uint32_t cloth_count;
    GLOBAL struct cloth_range *cloths;
    uint32_t fabric_count;
    GLOBAL tela_fabric *fabrics; // of each cloth's regions in turn

    uint32_t piece_count, slice_count, segment_count;
    GLOBAL piece *pieces;
    GLOBAL uint32_t *slice_start; // (slice_count + 1) each slice's first particle
    GLOBAL uint32_t *segment_piece;

    uint32_t particle_count;
    GLOBAL vec3 *rest;                // m, in the cloth's layout
    GLOBAL double *mass;              // kg
    GLOBAL uint32_t *particle_fabric; // the thickest of its faces'
    GLOBAL uint32_t *particle_cloth, *particle_node, *particle_piece;
    GLOBAL uint32_t *rows; // in the linear system
    uint32_t midpoint_count;
    GLOBAL midpoint *midpoints;  // each after its ends
    GLOBAL float *concentration; // (particles) of stress, see tips.h; NULL unless it can tear
    GLOBAL bool *is_torn;        // (particles) it is a copy or has one; NULL without tears

    uint32_t face_count;
    GLOBAL uint32_t *faces; // (face_count x 3), in order of their least particle
    GLOBAL uint32_t *face_fabrics;
    GLOBAL struct face_origin *origins; // in the cloth's tree
    GLOBAL struct face_chart *charts;   // or NULL; see model_chart
    struct edge_table edges;
    bool has_hysteresis; // by friction, or by plastic bending
    bool has_plasticity, can_tear, has_eddies;

    pool memory, chart_memory;
} model;

INLINE GLOBAL const tela_material *particle_material(const model *m, uint32_t particle)
{
    return &m->fabrics[m->particle_fabric[particle]].material;
}

INLINE GLOBAL const tela_fabric *face_fabric(const model *m, uint32_t face)
{
    return &m->fabrics[m->face_fabrics[face]];
}

// A chunk's slices, but for the system's last padding.
INLINE span chunk_slices(const model *m, uint32_t chunk)
{
    return span_of(chunk, CHUNK_SLICES, m->slice_count);
}

INLINE span slice_particles(const model *m, uint32_t slice)
{
    return (span){m->slice_start[slice], m->slice_start[slice + 1]};
}

INLINE span chunk_particles(const model *m, uint32_t chunk)
{
    const span slices = chunk_slices(m, chunk);
    return (span){m->slice_start[slices.first], m->slice_start[slices.end]};
}

INLINE span chunk_pieces(const model *m, uint32_t chunk)
{
    const span own = chunk_particles(m, chunk);
    return (span){m->particle_piece[own.first], m->particle_piece[own.end - 1] + 1};
}

INLINE span piece_chunks(GLOBAL const piece *p)
{
    return (span){p->slices.first / CHUNK_SLICES, groups_of(CHUNK_SLICES, p->slices.end)};
}

// Sums over a piece go by its segments, each of up to SEGMENT_SLICES slices, and so do not depend
// on what else is in the scene.
INLINE span segment_slices(const model *m, uint32_t index)
{
    GLOBAL const piece *p = &m->pieces[m->segment_piece[index]];
    const uint32_t first = p->slices.first + (index - p->segments.first) * SEGMENT_SLICES;
    return (span){first, min_u32(first + SEGMENT_SLICES, p->slices.end)};
}
