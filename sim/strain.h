// How much a step stretches the cloth, which decides whether it was too long.
#ifndef SIM_STRAIN_H
#define SIM_STRAIN_H

#include "sim/trial.h"

// The growth of each edge's tensile strain over the step.
typedef struct strain_change {
    double most;
    double root_mean_square; // not a number if any position is not finite
} strain_change;

typedef struct strain_gauge {
    double *inverse_lengths; // (edges) at rest
    strain_change *chunks;
    pool memory;
} strain_gauge;

// False if there is no memory.
bool strain_gauge_build(strain_gauge *g, const model *m);
void strain_gauge_free(strain_gauge *g);
strain_change strain_measure(strain_gauge *g, const trial *t);

// length / rest length - 1
static inline double edge_strain(const strain_gauge *g, const model *m, const vec3 *x,
                                 uint32_t edge)
{
    const uint32_t *ends = m->edges.edges[edge].ends;
    return vec3_distance(x[ends[0]], x[ends[1]]) * g->inverse_lengths[edge] - 1;
}

#endif
