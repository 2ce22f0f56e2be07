// Building the model, and finding in it what the scene and the topologies name.
#pragma once

#include "accel/host/team.h"
#include "accel/offload/mirror.h"
#include "sim/mesh/ranking.h"
#include "sim/model/model_data.h"
#include "sim/model/state.h"
#include "sim/scene/folds.h"

// A cloth's run of particles and of faces.
typedef struct cloth_range {
    const cloth *cloth;
    uint32_t first_particle, particle_count;
    uint32_t first_face, face_count;
    uint32_t first_fabric;
    ranking nodes;
    uint32_t *particle_of;         // by rank, and so by node for a given one
    const tela_material *material; // its thickest

    bool is_torn;

    // It was wrapped, and the time for sewing is not over; see dress/dress.h.
    bool is_growing;
    double time;                     // s, of its shrinking: the end of the coming frame
    bool is_reshaped;                // by the next frame
    double grown, gathered, pressed; // from 0 to 1; the second keeps pace with its stitches
} cloth_range;

// False if there is no memory.
bool model_build(model *m, const scene *s, const state *now);
void model_free(model *m);
void model_mirror(const model *m, mirror *to);

// The charts are a twentieth of all memory, so they may be dropped and worked out when asked for.
void model_drop_charts(model *m);
face_chart model_find_chart(const model *m, uint32_t face);

static inline face_chart model_chart(const model *m, uint32_t face)
{
    return m->charts ? m->charts[face] : model_find_chart(m, face);
}

static inline const cloth_range *face_range(const model *m, uint32_t face)
{
    return &m->cloths[m->particle_cloth[m->faces[(size_t)3 * face]]];
}

static inline const cloth *face_cloth(const model *m, uint32_t face)
{
    return face_range(m, face)->cloth;
}

// Of its fabric's stiffness, while the charts are there: 1, unless it is growing.
double model_bend_share(const model *m, uint32_t face);

// Between two faces that share an edge.
static inline fold model_rest_fold(const model *m, uint32_t first, uint32_t second)
{
    return cloth_rest_fold(face_cloth(m, first), m->origins[first].face, m->origins[second].face,
                           face_range(m, first)->pressed);
}

// NO_PARTICLE for a midpoint that is not there.
static inline uint32_t range_particle(const cloth_range *r, uint32_t node)
{
    const uint32_t rank = rank_of(&r->nodes, node);
    return rank == NO_NODE ? NO_PARTICLE : r->particle_of[rank];
}

// The particles that the midpoint of this rank lies between.
static inline particle_pair range_ends(const cloth_range *r, uint32_t rank)
{
    const uint32_t *ends = r->nodes.midpoints.items[rank - r->nodes.given_count].ends;
    return (particle_pair){r->particle_of[ends[0]], r->particle_of[ends[1]]};
}

// Likewise of a particle that detail has made.
static inline particle_pair particle_ends(const model *m, uint32_t particle)
{
    const cloth_range *range = &m->cloths[m->particle_cloth[particle]];
    return range_ends(range, rank_of(&range->nodes, m->particle_node[particle]));
}

static inline bool face_is_torn(const model *m, uint32_t face)
{
    const uint32_t *corners = m->faces + (size_t)3 * face;
    return m->is_torn &&
           (m->is_torn[corners[0]] || m->is_torn[corners[1]] || m->is_torn[corners[2]]);
}

// The particle that a seam is to join this one to, or else itself.
static inline uint32_t particle_joint(const model *m, uint32_t particle)
{
    const cloth_range *range = &m->cloths[m->particle_cloth[particle]];
    const uint32_t node = m->particle_node[particle];
    return node < range->cloth->tree.given_count ? range->particle_of[range->cloth->joint[node]]
                                                 : particle;
}

// Of a pin's vertex k.
static inline uint32_t pin_particle(const model *m, const pin *p, uint32_t k)
{
    return range_particle(&m->cloths[p->cloth], p->nodes[k]);
}
