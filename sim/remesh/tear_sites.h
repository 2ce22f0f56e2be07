// Where cloth is to tear.
//
// A tear opens at a particle, once the threads that run through it are overloaded. It follows the
// edges that cut across them most squarely: one from a border, or two from the inside.
#pragma once

#include "sim/mesh/vertex_faces.h"
#include "sim/world/world.h"

typedef struct tear_site {
    uint32_t particle;
    uint32_t edges[2]; // the second is NO_EDGE at a border
    double ratio;      // of the tension to that which tears
    bool is_tip;       // of a tear, or of a notch
} tear_site;

typedef LIST(tear_site) site_list;

// Every overloaded tip, but no two that are neighbours; and of a piece that has none, its worst
// particle. So no tear starts while one is running that will relieve it. `is_held` has the
// particles that must stay whole. False if there is no memory.
bool tear_sites_find(site_list *sites, const world *w, const vertex_faces *fans,
                     const bool *is_held);

static inline uint32_t edge_other_end(const model *m, uint32_t edge, uint32_t particle)
{
    return m->edges.edges[edge].ends[m->edges.edges[edge].ends[0] == particle];
}

// Where a face has a particle, as an index into the model's faces.
static inline uint32_t corner_with(const model *m, uint32_t face, uint32_t particle)
{
    const uint32_t *corners = m->faces + (size_t)3 * face;
    return 3 * face + (corners[0] == particle ? 0 : corners[1] == particle ? 1 : 2);
}

// The site's own particle, and the far ends of its edges. Returns how many.
static inline int site_particles(const model *m, const tear_site *s, uint32_t particles[3])
{
    int count = 0;
    particles[count++] = s->particle;
    for (int k = 0; k < 2 && s->edges[k] != NO_EDGE; k++)
        particles[count++] = edge_other_end(m, s->edges[k], s->particle);
    return count;
}
