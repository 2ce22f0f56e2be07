// The geometry of a cloth or collider: a grid, or an OBJ file, a sewing pattern or a character,
// or a group within one of those.
#pragma once

#include "app/formats/obj_read.h"
#include "app/scene/bundled.h"
#include "app/scene/scene_desc.h"
#include "app/scene/yaml/fields.h"

#define LEFT_OUT UINT32_MAX

typedef struct scene_mesh {
    tela_mesh mesh;   // in the scene's memory, so it outlasts scene_mesh_free
    const char *path; // NULL for a grid
    bool is_pattern;
    obj_file file;
    const struct rig *rig;      // of a character, in the scene's memory; or NULL
    uint32_t *vertex_numbers;   // for each of the file's vertices, its number in `mesh` or LEFT_OUT
    uint32_t *uv_numbers;       // likewise
    const bool *kept_triangles; // for each of the file's triangles, whether `mesh` has it
} scene_mesh;

// These four fill a zeroed scene_mesh. Call scene_mesh_free whatever the result.
bool scene_mesh_make_grid(scene_mesh *m, const scene_grid *g, loader *l);
bool scene_mesh_load(scene_mesh *m, const entry *owner, const char *key);       // and its `group`
bool scene_mesh_cut_pattern(scene_mesh *m, const entry *owner, double spacing); // by its `pattern`
bool scene_mesh_load_character(scene_mesh *m, const entry *owner); // by its `mesh` and `animation`
void scene_mesh_free(scene_mesh *m);

// These read the number of one of the mesh's vertices, and a list of such numbers.
bool scene_mesh_read_vertex(const scene_mesh *m, const entry *e, uint32_t *vertex);
bool scene_mesh_read_vertices(const scene_mesh *m, const entry *list, const uint32_t **vertices,
                              uint32_t *count);

// The vertices of the mesh that the faces of a group use, in order.
bool scene_mesh_select_vertices(const scene_mesh *m, const entry *group, const uint32_t **vertices,
                                uint32_t *count);

// The triangles of the mesh that are in a group, in order.
bool scene_mesh_select_faces(const scene_mesh *m, const entry *group, const uint32_t **triangles,
                             uint32_t *count);

// The bundled file that a value names, or NULL.
const embedded_file *find_bundled(const embedded_file *table, const entry *e);
