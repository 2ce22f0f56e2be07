// A cloth, as it was described.
#ifndef SIM_SCENE_CLOTH_H
#define SIM_SCENE_CLOTH_H

#include "sim/mesh/repair.h"
#include "sim/motion.h"

typedef struct cloth {
    clean_mesh mesh; // scaled, but still in its own frame
    pose placed;
    vec3 velocity;
    tela_material material;
    tela_cloth_info info;

    uint32_t vertex_count;
    vec3 *vertex_start;                     // (vertex_count) where the input's vertices were placed
    vec3 *view_positions, *view_velocities; // (vertex_count) what tela_read_cloth hands out
} cloth;

#endif
