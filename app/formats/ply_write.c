#include "app/formats/ply_write.h"

// Returns whether a face has more corners than a byte can count.
static bool pack_header(packer *out, const polygon_mesh *meshes, size_t count)
{
    size_t vertices = 0, faces = 0;
    bool is_wide = false;
    for (const polygon_mesh *m = meshes; m < meshes + count; m++) {
        vertices += m->vertex_count;
        faces += m->face_count;
        for (size_t face = 0; m->sizes && face < m->face_count; face++)
            is_wide |= m->sizes[face] > UINT8_MAX;
    }
    char header[256];
    const int size = snprintf(header, sizeof header,
                              "ply\nformat binary_little_endian 1.0\n"
                              "element vertex %zu\n"
                              "property float x\nproperty float y\nproperty float z\n"
                              "element face %zu\n"
                              "property list %s int vertex_indices\n"
                              "end_header\n",
                              vertices, faces, is_wide ? "uint" : "uchar");
    pack_bytes(out, header, (size_t)size);
    return is_wide;
}

void ply_pack(packer *out, const polygon_mesh *meshes, size_t count, double scale)
{
    const bool is_wide = pack_header(out, meshes, count);
    for (const polygon_mesh *m = meshes; m < meshes + count; m++)
        pack_scaled(out, m->positions, 3 * (size_t)m->vertex_count, scale);

    uint32_t first_vertex = 0;
    for (const polygon_mesh *m = meshes; m < meshes + count; m++) {
        const uint32_t *corner = m->corners;
        for (size_t face = 0; face < m->face_count; face++) {
            const uint32_t size = polygon_size(m, face);
            if (is_wide)
                pack_u32(out, size);
            else
                pack_bytes(out, &(uint8_t){(uint8_t)size}, 1);
            for (size_t k = 0; k < size; k++)
                pack_u32(out, first_vertex + *corner++);
        }
        first_vertex += m->vertex_count;
    }
}
