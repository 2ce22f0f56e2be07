// Binary PLY.
#ifndef APP_IO_PLY_WRITE_H
#define APP_IO_PLY_WRITE_H

#include "app/io/bytes.h"
#include "sim/tela.h"

// A file in which the meshes follow each other as one, with positions times `scale` and no UVs.
void ply_pack(packer *out, const tela_mesh *meshes, size_t count, double scale);

#endif
