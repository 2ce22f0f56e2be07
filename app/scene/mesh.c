#include "app/scene/mesh.h"

#include "app/base/names.h"
#include "app/formats/character/character.h"
#include "app/formats/pattern/pattern_mesh.h"
#include "app/scene/yaml/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// ---- Files -------------------------------------------------------------------------------------

// A name in another letter case gives way to a file that has that very name.
const embedded_file *find_bundled(const embedded_file *table, const entry *e)
{
    const char *name = e->node->text;
    const embedded_file *bundled = embedded_find(table, name);
    if (!bundled || strcmp(bundled->name, name) == 0)
        return bundled;
    char path[PATH_MAX];
    struct stat status;
    snprintf(path, sizeof path, "%s%s", e->loader->folder, name);
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) ? NULL : bundled;
}

static bool parse_file(scene_mesh *m, const entry *e)
{
    problem *p = e->loader->problem;
    const embedded_file *bundled = find_bundled(bundled_meshes, e);
    if (bundled) {
        m->path = bundled->name;
        return obj_parse(&m->file, m->path, bundled->text, bundled->size, p);
    }

    const char *source;
    return read_path(e, &m->path) && keep_source(e, &source) &&
           (!is_character_file(m->path) ||
            REJECT(e, "only a collider can be glTF or FBX; export the cloth as OBJ")) &&
           obj_read(&m->file, m->path, source, p);
}

static bool parse_pattern(scene_mesh *m, const entry *e, sewing_pattern *pattern)
{
    loader *l = e->loader;
    const embedded_file *bundled = find_bundled(bundled_patterns, e);
    if (bundled) {
        m->path = bundled->name;
        return pattern_parse(pattern, m->path, bundled->text, bundled->size, l->scratch,
                             l->problem);
    }

    const char *source;
    return read_path(e, &m->path) && keep_source(e, &source) &&
           pattern_read(pattern, m->path, source, l->scratch, l->problem);
}

// A name, or a list of them.
static bool read_animations(const entry *e, character_request *request)
{
    if (!e->node || e->node->kind == NODE_NULL)
        return true;
    const bool is_list = e->node->kind == NODE_LIST;
    const size_t count = is_list ? e->node->count : 1;
    const char **names = ARENA_NEW(e->loader->scratch, const char *, count);
    if (!names)
        return OUT_OF_MEMORY(e->loader->problem);
    for (size_t k = 0; k < count; k++) {
        const entry item = is_list ? entry_item(e, k) : *e;
        if (!read_text(&item, &names[k]))
            return false;
    }
    request->animations = names;
    request->animation_count = (uint32_t)count;
    request->stands = count == 0;
    return true;
}

// ---- Groups ------------------------------------------------------------------------------------

typedef struct selection {
    bool *triangles, *vertices, *uvs; // which of the file's are chosen
} selection;

static bool new_selection(selection *s, const obj_file *file, loader *l)
{
    *s = (selection){.triangles = ARENA_NEW(l->scratch, bool, file->triangle_count),
                     .vertices = ARENA_NEW(l->scratch, bool, file->positions.count / 3),
                     .uvs = ARENA_NEW(l->scratch, bool, file->uvs.count / 2)};
    return (s->triangles && s->vertices && s->uvs) || OUT_OF_MEMORY(l->problem);
}

static void select_everything(selection *s, const obj_file *file)
{
    memset(s->triangles, true, file->triangle_count);
    memset(s->vertices, true, file->positions.count / 3);
    memset(s->uvs, true, file->uvs.count / 2);
}

static void select_span(selection *s, const obj_file *file, const obj_span *span)
{
    for (size_t corner = 3 * span->first_triangle; corner < 3 * span->end_triangle; corner++) {
        s->triangles[corner / 3] = true;
        s->vertices[file->triangles[corner]] = true;
        if (file->uv_triangles[corner] != TELA_NO_UV)
            s->uvs[file->uv_triangles[corner]] = true;
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool contains(const char *name, const char *word)
{
    for (size_t length = strlen(word); *name; name++)
        if (strncasecmp(name, word, length) == 0)
            return true;
    return false;
}

// Exporters put the object's name before a material's, so a name that contains the word is a
// likelier guess than one that is spelt much like it.
static bool reject_unknown_group(const scene_mesh *m, const entry *group)
{
    const obj_file *file = &m->file;
    const char **names = ARENA_NEW(group->loader->scratch, const char *, file->spans.count);
    if (!names)
        return OUT_OF_MEMORY(group->loader->problem);
    size_t count = 0;
    for (size_t i = 0; i < file->spans.count; i++)
        if (file->spans.items[i].end_triangle > file->spans.items[i].first_triangle)
            names[count++] = file->spans.items[i].name;
    qsort((void *)names, count, sizeof *names, compare_names);

    suggestion all = {.word = group->node->text}, containing = all;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(names[i - 1], names[i]) == 0)
            continue;
        suggestion_offer(&all, names[i]);
        if (contains(names[i], all.word))
            suggestion_offer(&containing, names[i]);
    }
    if (containing.nearest) {
        all.nearest = containing.nearest;
        all.distance = containing.distance;
    }
    if (m->is_pattern)
        return REJECT(group, "%s has no panel '%.60s'; %s", m->path, all.word,
                      suggestion_text(&all));
    if (m->rig)
        return REJECT(group, "%s has no object, material or bone '%.60s' with faces; %s", m->path,
                      all.word, suggestion_text(&all));
    const char *hint = "; the file has no 'g' lines, so export it with its groups (in Blender, "
                       "tick Vertex Groups or Material Groups)";
    return REJECT(group, "%s has no faces under an 'o' or 'g' named '%.60s'; %s%s", m->path,
                  all.word, suggestion_text(&all), file->has_groups ? "" : hint);
}

static bool select_group(selection *s, const scene_mesh *m, const entry *group)
{
    const char *name = NULL;
    if (!read_text(group, &name))
        return false;
    bool found = false;
    for (size_t i = 0; i < m->file.spans.count; i++) {
        const obj_span *span = &m->file.spans.items[i];
        if (strcmp(span->name, name) != 0)
            continue;
        select_span(s, &m->file, span);
        found = found || span->end_triangle > span->first_triangle;
    }
    return found || reject_unknown_group(m, group);
}

// ---- Loading ------------------------------------------------------------------------------------

// Positions or UVs, without those that were not chosen.
typedef struct kept_points {
    double *coordinates;
    uint32_t count;
    uint32_t *numbers; // of each of the file's points: its index among these, or LEFT_OUT
} kept_points;

static bool keep_points(kept_points *kept, const double *coordinates, size_t count, size_t width,
                        const bool *chosen, loader *l)
{
    *kept = (kept_points){.numbers = ARENA_NEW(l->scratch, uint32_t, count)};
    if (!kept->numbers)
        return false;
    for (size_t i = 0; i < count; i++)
        kept->numbers[i] = chosen[i] ? kept->count++ : LEFT_OUT;

    kept->coordinates = ARENA_NEW(l->memory, double, width * kept->count);
    if (!kept->coordinates)
        return false;
    for (size_t i = 0; i < count; i++)
        if (chosen[i])
            memcpy(kept->coordinates + width * kept->numbers[i], coordinates + width * i,
                   width * sizeof(double));
    return true;
}

static bool keep_selection(scene_mesh *m, const selection *s, loader *l)
{
    const obj_file *file = &m->file;
    uint32_t count = 0;
    for (size_t t = 0; t < file->triangle_count; t++)
        count += s->triangles[t];

    kept_points vertices, uvs;
    uint32_t *triangles = ARENA_NEW(l->memory, uint32_t, 3 * (size_t)count);
    uint32_t *uv_triangles = ARENA_NEW(l->memory, uint32_t, 3 * (size_t)count);
    if (!triangles || !uv_triangles ||
        !keep_points(&vertices, file->positions.items, file->positions.count / 3, 3, s->vertices,
                     l) ||
        !keep_points(&uvs, file->uvs.items, file->uvs.count / 2, 2, s->uvs, l))
        return OUT_OF_MEMORY(l->problem);

    bool has_uvs = false;
    for (size_t from = 0, to = 0; from < 3 * file->triangle_count; from++) {
        if (!s->triangles[from / 3])
            continue;
        uint32_t uv = file->uv_triangles[from];
        has_uvs = has_uvs || uv != TELA_NO_UV;
        triangles[to] = vertices.numbers[file->triangles[from]];
        uv_triangles[to++] = uv == TELA_NO_UV ? uv : uvs.numbers[uv];
    }

    m->mesh = (tela_mesh){.positions = vertices.coordinates,
                          .vertex_count = vertices.count,
                          .triangles = triangles,
                          .triangle_count = count};
    if (has_uvs) {
        m->mesh.uvs = uvs.coordinates;
        m->mesh.uv_count = uvs.count;
        m->mesh.uv_triangles = uv_triangles;
    }
    m->vertex_numbers = vertices.numbers;
    m->uv_numbers = uvs.numbers;
    m->kept_triangles = s->triangles;
    return true;
}

static bool keep_group(scene_mesh *m, const entry *owner)
{
    entry group = entry_child(owner, "group");
    selection s;
    if (!new_selection(&s, &m->file, owner->loader))
        return false;
    if (!group.node)
        select_everything(&s, &m->file);
    else if (!select_group(&s, m, &group))
        return false;
    return keep_selection(m, &s, owner->loader);
}

bool scene_mesh_load(scene_mesh *m, const entry *owner, const char *key)
{
    entry path = entry_child(owner, key);
    return parse_file(m, &path) && keep_group(m, owner);
}

bool scene_mesh_cut_pattern(scene_mesh *m, const entry *owner, double spacing)
{
    entry path = entry_child(owner, "pattern");
    loader *l = owner->loader;
    sewing_pattern pattern;
    m->is_pattern = true;
    return parse_pattern(m, &path, &pattern) &&
           pattern_mesh(&m->file, &pattern, spacing, TELA_MAX_PARTICLES - l->particles,
                        l->problem) &&
           keep_group(m, owner);
}

bool scene_mesh_load_character(scene_mesh *m, const entry *owner)
{
    const entry path = entry_child(owner, "mesh"), animation = entry_child(owner, "animation");
    loader *l = owner->loader;
    character_request request = {.survives = l->survives};
    rig *made = ARENA_NEW(l->memory, rig, 1);
    m->rig = made;
    if (!(made || OUT_OF_MEMORY(l->problem)) || !read_path(&path, &m->path) ||
        !keep_source(&path, &request.source) || !read_animations(&animation, &request))
        return false;
    request.path = m->path;
    return character_read(made, &m->file, &request, l->memory, l->problem) && keep_group(m, owner);
}

void scene_mesh_free(scene_mesh *m)
{
    obj_free(&m->file);
}

// ---- Parts of a cloth ---------------------------------------------------------------------------

bool scene_mesh_read_vertex(const scene_mesh *m, const entry *e, uint32_t *vertex)
{
    return read_whole(e, vertex) && (*vertex < m->mesh.vertex_count ||
                                     REJECT(e, "the cloth has no vertex %u; choose from 0 to %u",
                                            *vertex, m->mesh.vertex_count - 1));
}

bool scene_mesh_read_vertices(const scene_mesh *m, const entry *list, const uint32_t **vertices,
                              uint32_t *count)
{
    uint32_t *listed = allocate_items(list, sizeof *listed, count);
    if (!listed)
        return false;
    *vertices = listed;
    for (uint32_t i = 0; i < *count; i++) {
        entry item = entry_item(list, i);
        if (!scene_mesh_read_vertex(m, &item, &listed[i]))
            return false;
    }
    return true;
}

// Selects a group within a cloth, and gives room for `most` indices. NULL on failure.
static uint32_t *select_part(selection *s, const scene_mesh *m, const entry *group, size_t max)
{
    if (!m->path) {
        (void)REJECT(group, "a grid has no groups; choose by 'vertices' or 'box'");
        return NULL;
    }
    if (!new_selection(s, &m->file, group->loader) || !select_group(s, m, group))
        return NULL;
    uint32_t *chosen = ARENA_NEW(group->loader->memory, uint32_t, max);
    if (!chosen)
        (void)OUT_OF_MEMORY(group->loader->problem);
    return chosen;
}

bool scene_mesh_select_vertices(const scene_mesh *m, const entry *group, const uint32_t **vertices,
                                uint32_t *count)
{
    selection s;
    uint32_t *chosen = select_part(&s, m, group, m->mesh.vertex_count);
    *vertices = chosen;
    *count = 0;
    for (size_t i = 0; chosen && i < m->file.positions.count / 3; i++)
        if (s.vertices[i] && m->vertex_numbers[i] != LEFT_OUT)
            chosen[(*count)++] = m->vertex_numbers[i];
    return chosen;
}

bool scene_mesh_select_faces(const scene_mesh *m, const entry *group, const uint32_t **triangles,
                             uint32_t *count)
{
    selection s;
    uint32_t *chosen = select_part(&s, m, group, m->mesh.triangle_count), number = 0;
    *triangles = chosen;
    *count = 0;
    for (size_t t = 0; chosen && t < m->file.triangle_count; t++) {
        if (s.triangles[t] && m->kept_triangles[t])
            chosen[(*count)++] = number;
        number += m->kept_triangles[t];
    }
    return chosen;
}
