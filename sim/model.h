// Every cloth as one mesh in the solver's order. It changes only with the topology.
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "sim/mesh/edges.h"
#include "sim/scene/scene.h"

// A face at rest, in coordinates u along the warp and v along the weft: the gradient of each
// corner's linear shape function.
typedef struct face_chart {
    double du[3], dv[3]; // 1/m
    double area;         // m^2
} face_chart;

// A cloth's run of particles and of faces.
typedef struct cloth_range {
    uint32_t first_particle, particle_count;
    uint32_t first_face, face_count;
    uint32_t *particle_of; // by the particles of the cloth's own mesh
    const tela_material *material;
} cloth_range;

typedef struct model {
    uint32_t cloth_count;
    cloth_range *cloths;

    uint32_t particle_count;
    vec3 *rest;               // m, in the cloth's own frame
    double *mass;             // kg
    uint32_t *particle_cloth; // (particle_count)
    double total_mass;

    uint32_t face_count;
    uint32_t *faces; // (face_count x 3), in order of their least particle
    vec3 *warp;      // (face_count)
    edge_table edges;

    pool memory;
} model;

// False if there is no memory.
bool model_build(model *m, const scene *s);
void model_free(model *m);

face_chart model_chart(const model *m, uint32_t face);

static inline const tela_material *particle_material(const model *m, uint32_t particle)
{
    return m->cloths[m->particle_cloth[particle]].material;
}

#endif
