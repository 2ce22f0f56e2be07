// A mesh under repair, and the stages that work on it. Private to mesh_repair.
//
// Until the end a particle goes by the index of the input vertex that gives it its position.
#pragma once

#include "sim/mesh/edges.h"
#include "sim/mesh/repair/repair.h"

typedef struct uv_point {
    double u, v;
} uv_point;

typedef struct repair_mesh {
    const tela_mesh *input;
    tela_cloth_info *report;
    double spacing; // the typical length of a face's shortest side; 0 if no face has a size

    uint32_t *joined_to; // (vertex_count) a forest whose roots are the particles

    uint32_t face_count;
    uint32_t *particles; // (face_count x 3)
    uint32_t *vertices;  // (face_count x 3)
    uint32_t *uvs;       // (face_count x 3), or NULL
    uint32_t *sources;   // (face_count) the input's triangles

    LIST(uv_point) added_uvs; // numbered after the input's

    edge_table edges; // as of the last repair_tidy
    pool memory, edge_memory;
} repair_mesh;

// Every function here that returns a bool returns false if memory runs out.

// The arrays by face live in `lasting`. The mesh has no edges until it is tidied.
bool repair_open(repair_mesh *d, const tela_mesh *input, pool *lasting, tela_cloth_info *report);
void repair_close(repair_mesh *d);

uint32_t repair_particle(repair_mesh *d, uint32_t vertex);
uv_point repair_uv(const repair_mesh *d, uint32_t index);

static inline vec3 repair_position(const repair_mesh *d, uint32_t particle)
{
    return vec3_load(&d->input->positions[3 * (size_t)particle]);
}

// Leaves the face without area, for repair_tidy to remove.
void repair_drop_face(repair_mesh *d, uint32_t face);

// Carries joins into the faces, removes faces that repeat a particle or another face, and finds
// the edges. Adds the number of the first kind to `collapsed`.
bool repair_tidy(repair_mesh *d, uint32_t *collapsed);

// Sets a flag for each particle on an edge with one face.
void repair_mark_border(const repair_mesh *d, bool *on_border);

// The stages, in order. Each leaves the mesh tidy.
bool collapse_empty_edges(repair_mesh *d);
bool weld_borders(repair_mesh *d);
bool remove_slivers(repair_mesh *d);
