#include "app/output/garment_obj.h"

#include "app/formats/obj_write.h"

static void put_name(FILE *out, char keyword, const char *name)
{
    fprintf(out, "%c ", keyword);
    for (const char *c = name; *c; c++)
        fputc(obj_is_misread(name, c) ? '_' : *c, out);
    fputc('\n', out);
}

static void put_face(FILE *out, const polygon_mesh *mesh, size_t first, size_t size)
{
    const uint32_t *uvs = polygon_uvs(mesh, first, size);
    fputc('f', out);
    for (size_t k = 0; k < size; k++) {
        fprintf(out, " %u", mesh->corners[first + k] + 1);
        if (uvs)
            fprintf(out, "/%u", uvs[k] + 1);
    }
    fputc('\n', out);
}

// A line without a name ends the last of its kind.
static void put_faces(FILE *out, const scene_cloth *cloth)
{
    const polygon_mesh *mesh = &cloth->polygons;
    const obj_span *next = cloth->groups, *end = next + cloth->group_count, *open[2] = {NULL};
    for (size_t face = 0, first = 0, triangle = 0; face < mesh->face_count; face++) {
        for (; next < end && next->first_triangle == triangle; next++) {
            put_name(out, next->keyword, next->name);
            open[next->keyword == 'g'] = next;
        }
        for (int k = 0; k < 2; k++)
            if (open[k] && open[k]->end_triangle == triangle)
                fprintf(out, "%c\n", open[k]->keyword);
        const size_t size = polygon_size(mesh, face);
        put_face(out, mesh, first, size);
        first += size;
        triangle += size - 2;
    }
}

bool garment_obj_write(const char *folder, const char *name, const scene_cloth *cloth,
                       const double *positions, double scale, problem *p)
{
    whole_file file;
    if (!whole_file_open(&file, folder, name, p))
        return false;
    const polygon_mesh *mesh = &cloth->polygons;
    if (cloth->group_count == 0)
        put_name(file.stream, 'o', cloth->name);
    for (const double *x = positions; x < positions + (size_t)3 * mesh->vertex_count; x += 3)
        fprintf(file.stream, "v %.17g %.17g %.17g\n", scale * x[0], scale * x[1], scale * x[2]);
    for (size_t k = 0; k < mesh->uv_count; k++)
        fprintf(file.stream, "vt %.17g %.17g\n", mesh->uvs[2 * k], mesh->uvs[2 * k + 1]);
    put_faces(file.stream, cloth);
    for (size_t k = cloth->listed_seams; k < cloth->def.seam_count; k++)
        fprintf(file.stream, "l %u %u\n", cloth->def.seams[2 * k] + 1,
                cloth->def.seams[2 * k + 1] + 1);
    return whole_file_close(&file, p);
}
