#include "app/scene/faces.h"

static bool keep_polygons(const scene_mesh *m, polygon_mesh *kept, arena *memory)
{
    const obj_file *file = &m->file;
    *kept = polygons_of(&m->mesh);
    if (!file->polygon_sizes.count)
        return true;
    uint32_t *sizes = ARENA_NEW(memory, uint32_t, file->polygon_sizes.count);
    uint32_t *corners = ARENA_NEW(memory, uint32_t, file->corners.count);
    uint32_t *uvs = ARENA_NEW(memory, uint32_t, file->corners.count);
    if (!sizes || !corners || !uvs)
        return false;
    kept->face_count = kept->corner_count = 0;
    const obj_corner *first = file->corners.items;
    for (size_t face = 0, triangle = 0; face < file->polygon_sizes.count; face++) {
        const uint32_t size = file->polygon_sizes.items[face];
        for (const obj_corner *c = first; m->kept_triangles[triangle] && c < first + size; c++) {
            corners[kept->corner_count] = m->vertex_numbers[c->vertex];
            uvs[kept->corner_count++] = c->uv == TELA_NO_UV ? c->uv : m->uv_numbers[c->uv];
        }
        if (m->kept_triangles[triangle])
            sizes[kept->face_count++] = size;
        first += size;
        triangle += size - 2;
    }
    kept->sizes = sizes;
    kept->corners = corners;
    kept->uv_corners = kept->uv_corners ? uvs : NULL;
    return true;
}

static bool keep_groups(const scene_mesh *m, scene_cloth *cloth, loader *l)
{
    const obj_file *file = &m->file;
    obj_span *groups = ARENA_NEW(l->memory, obj_span, file->spans.count);
    uint32_t *before = ARENA_NEW(l->scratch, uint32_t, file->triangle_count + 1);
    bool ok = groups && before;
    for (size_t t = 0; ok && t < file->triangle_count; t++)
        before[t + 1] = before[t] + m->kept_triangles[t];
    for (size_t k = 0; ok && k < file->spans.count; k++) {
        const obj_span *s = &file->spans.items[k];
        const size_t first = before[s->first_triangle], end = before[s->end_triangle];
        if (s->keyword && first < end) {
            const char *name = arena_copy_text(l->memory, s->name);
            groups[cloth->group_count++] = (obj_span){name, first, end, s->keyword};
            ok = name != NULL;
        }
    }
    cloth->groups = groups;
    return ok;
}

bool keep_faces(const scene_mesh *m, scene_cloth *cloth, loader *l)
{
    return (keep_polygons(m, &cloth->polygons, l->memory) && keep_groups(m, cloth, l)) ||
           OUT_OF_MEMORY(l->problem);
}

const char *scene_cloth_panel(const scene_cloth *cloth, uint32_t triangle)
{
    const char *name = NULL;
    size_t least = cloth->def.mesh.triangle_count;
    for (const obj_span *s = cloth->groups; s < cloth->groups + cloth->group_count; s++) {
        const size_t count = s->end_triangle - s->first_triangle;
        if (s->first_triangle <= triangle && triangle < s->end_triangle && count < least) {
            name = s->name;
            least = count;
        }
    }
    return name;
}
