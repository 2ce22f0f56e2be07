// The faces round each vertex of a triangle mesh.
#pragma once

#include "accel/host/pool.h"
#include "accel/offload/mirror.h"

typedef GLOBAL struct vertex_faces {
    GLOBAL uint32_t *first; // (vertices + 1) into `faces`
    GLOBAL uint32_t *faces; // ascending for each vertex
} vertex_faces;

// They live in `memory`. False if that runs out.
bool vertex_faces_build(vertex_faces *fans, const uint32_t *faces, uint32_t face_count,
                        uint32_t vertex_count, pool *memory);

void vertex_faces_mirror(const vertex_faces *fans, uint32_t vertex_count, mirror *m);
