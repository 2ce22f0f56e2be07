// A cloth as it is written, by the scene's `output.mesh`.
#pragma once

#include "app/scene/scene_desc.h"

// The arrays last as those of tela_read_cloth do.
typedef struct cloth_mesh {
    polygon_mesh mesh;
    const double *velocities;
} cloth_mesh;

// `is_fixed` asks for a mesh that detail never changes.
bool cloth_mesh_read(cloth_mesh *out, const scene_desc *s, tela_sim *sim, tela_id id,
                     scene_output_mesh form, bool is_fixed, problem *p);
