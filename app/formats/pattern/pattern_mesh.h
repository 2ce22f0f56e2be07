// Meshes a pattern's panels, and places them.
//
// Both sides of a seam are cut into the same number of equal parts, so that each vertex has one to
// be sewn to. A run's checkpoints name the mesh, so a pattern must keep giving the same one.
#pragma once

#include "app/formats/obj_read.h"
#include "app/formats/pattern/pattern.h"

// The result is what an OBJ file would be that had the flat panels as UVs, a group for each, and a
// line for each stitch. `spacing` is the length of its edges, in metres. On failure there is
// nothing to free.
bool pattern_mesh(obj_file *mesh, const sewing_pattern *pattern, double spacing,
                  size_t max_vertices, problem *p);
