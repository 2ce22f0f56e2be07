// From a rig's triangles, as an exporter has left them, to a mesh with groups.
#pragma once

#include "app/formats/character/rig.h"
#include "app/formats/obj_read.h"

// Triangles of one object and material, whose vertices lie together in the rig.
typedef struct rig_part {
    uint32_t node;
    const char *material;
    uint32_t first_vertex, vertex_count;
    uint32_t *corners; // from the first of its vertices
    uint32_t triangle_count;
} rig_part;

// Welds the vertices of each object that always coincide, and fills a zeroed mesh. The parts are in
// the order of their vertices. False if there is no memory.
bool surface_make(obj_file *mesh, rig *r, const rig_part *parts, size_t part_count);
