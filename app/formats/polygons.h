// A mesh whose faces may have any number of corners.
#pragma once

#include "sim/tela.h"

typedef struct polygon_mesh {
    const double *positions; // (vertex_count x 3)
    const double *uvs;       // (uv_count x 2)
    uint32_t vertex_count, uv_count, face_count, corner_count;
    const uint32_t *sizes;      // (face_count) or NULL, if all are triangles
    const uint32_t *corners;    // (corner_count) of one face after another
    const uint32_t *uv_corners; // likewise into uvs, or TELA_NO_UV; NULL without uvs
} polygon_mesh;

static inline polygon_mesh polygons_of(const tela_mesh *m)
{
    return (polygon_mesh){m->positions,
                          m->uvs,
                          m->vertex_count,
                          m->uv_count,
                          m->triangle_count,
                          3 * m->triangle_count,
                          .corners = m->triangles,
                          .uv_corners = m->uv_triangles};
}

static inline uint32_t polygon_size(const polygon_mesh *m, size_t face)
{
    return m->sizes ? m->sizes[face] : 3;
}

// Those of the face that starts at a corner; NULL unless all its corners have one, as OBJ requires.
static inline const uint32_t *polygon_uvs(const polygon_mesh *m, size_t first, size_t size)
{
    for (size_t k = 0; k < size; k++)
        if (!m->uv_corners || m->uv_corners[first + k] == TELA_NO_UV)
            return NULL;
    return m->uv_corners + first;
}
