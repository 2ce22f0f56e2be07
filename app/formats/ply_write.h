// Binary PLY.
#pragma once

#include "app/base/bytes.h"
#include "app/formats/polygons.h"

// A file in which the meshes follow each other as one, with positions times `scale` and no UVs.
void ply_pack(packer *out, const polygon_mesh *meshes, size_t count, double scale);
