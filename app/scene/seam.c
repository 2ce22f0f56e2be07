// Seams and folds: the pairs and chains that a scene lists, and the `l` lines of the cloth's file.
#include "app/scene/lines.h"
#include "app/scene/parts.h"

#define LAPEL_ANGLE 160

static const range half_turn = {-180, 180, "from -180 to 180 degrees"};

static const field seam_fields[] = {
    {"a", .required = true},
    {"b", .required = true},
    {"angle", read_number, offsetof(tela_seam, angle), .range = &half_turn},
    {0},
};

static const field fold_fields[] = {
    {"vertices", .required = true},
    {"angle", read_number, offsetof(tela_fold, angle), .required = true, .range = &half_turn},
    {0},
};

static bool read_chain(const entry *owner, const char *key, const scene_mesh *mesh, tela_chain *c)
{
    const entry list = entry_child(owner, key);
    return scene_mesh_read_vertices(mesh, &list, &c->vertices, &c->count) &&
           (c->count > 0 || REJECT(&list, "'%s' is empty; list the vertices along it", key));
}

static bool read_chains(const entry *e, const scene_mesh *mesh, tela_seam *seam)
{
    return read_fields(e, seam_fields, seam) && read_chain(e, "a", mesh, &seam->a) &&
           read_chain(e, "b", mesh, &seam->b);
}

static bool read_pair_of_vertices(const entry *e, const scene_mesh *mesh, uint32_t pair[2])
{
    if (e->node->kind != NODE_LIST || e->node->count != 2)
        return REJECT(e, "each item of 'seams' must be two vertices; write [[12, 840], [13, 841]], "
                         "or two chains as [{a: [12, 13, 14], b: [840, 841]}]");
    for (size_t k = 0; k < 2; k++) {
        entry end = entry_item(e, k);
        if (!scene_mesh_read_vertex(mesh, &end, &pair[k]))
            return false;
    }
    return pair[0] != pair[1] ||
           REJECT(e, "vertex %u is sewn to itself; give two different vertices", pair[0]);
}

bool read_seams(const entry *list, const scene_mesh *mesh, scene_cloth *cloth)
{
    loader *l = list->loader;
    if (list->node && !check_list(list))
        return false;
    size_t listed = list->node ? list->node->count : 0;
    uint32_t *pairs = ARENA_NEW(l->memory, uint32_t, 2 * listed + mesh->file.segments.count);
    tela_seam *chains = ARENA_NEW(l->memory, tela_seam, listed);
    if (!pairs || !chains)
        return OUT_OF_MEMORY(l->problem);
    tela_cloth_def *def = &cloth->def;
    def->seams = pairs;
    def->chain_seams = chains;

    for (size_t i = 0; i < listed; i++) {
        entry item = entry_item(list, i);
        if (item.node->kind == NODE_MAP
                ? !read_chains(&item, mesh, &chains[def->chain_seam_count++])
                : !read_pair_of_vertices(&item, mesh, pairs + (size_t)2 * def->seam_count++))
            return false;
    }
    cloth->listed_seams = def->seam_count;
    return !mesh->file.segments.count || sew_lines(mesh, pairs, cloth, l);
}

// But for those of a panel that the cloth's `group` leaves out.
static bool add_lapels(const scene_mesh *mesh, tela_fold *folds, uint32_t *count, arena *memory)
{
    const uint32_t *next = mesh->file.lapels.items;
    for (size_t k = 0; k < mesh->file.lapels.count; k += 1 + next[k]) {
        uint32_t *vertices = ARENA_NEW(memory, uint32_t, next[k]);
        if (!vertices)
            return false;
        for (size_t n = 0; n < next[k]; n++)
            vertices[n] = mesh->vertex_numbers[next[k + 1 + n]];
        if (vertices[0] != LEFT_OUT)
            folds[(*count)++] = (tela_fold){{vertices, next[k]}, LAPEL_ANGLE};
    }
    return true;
}

// Those that are listed come last, and so prevail.
bool read_folds(const entry *list, const scene_mesh *mesh, scene_cloth *cloth)
{
    loader *l = list->loader;
    if (list->node && !check_list(list))
        return false;
    const size_t listed = list->node ? list->node->count : 0;
    tela_fold *folds = ARENA_NEW(l->memory, tela_fold, listed + mesh->file.lapels.count);
    cloth->def.folds = folds;
    if (!folds || !add_lapels(mesh, folds, &cloth->def.fold_count, l->memory))
        return OUT_OF_MEMORY(l->problem);
    for (size_t i = 0; i < listed; i++) {
        entry item = entry_item(list, i);
        tela_fold *f = &folds[cloth->def.fold_count++];
        if (!read_fields(&item, fold_fields, f) || !read_chain(&item, "vertices", mesh, &f->line))
            return false;
    }
    return true;
}
