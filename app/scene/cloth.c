// The items of `cloths`.
#include "app/base/file.h"
#include "app/base/names.h"
#include "app/scene/faces.h"
#include "app/scene/parts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IN_CLOTH(member) .offset = offsetof(scene_cloth, member)
#define IN_GRID(member) .offset = offsetof(scene_grid, member)

enum { FROM_GRID, FROM_MESH, FROM_PATTERN };
static const char *const geometries[] = {"grid", "mesh", "pattern", NULL};

#define DEFAULT_EDGE 0.015 // m

static bool read_color(const entry *e, void *target)
{
    scene_cloth *cloth = target;
    cloth->has_color = true;
    return read_vector(e, cloth->color);
}

static bool read_texture(const entry *e, void *target)
{
    scene_cloth *cloth = target;
    if (cloth->has_color)
        return REJECT(e, "'color' and 'texture' exclude each other; remove one");
    const char *source;
    return read_path(e, &cloth->texture) && keep_source(e, &source) &&
           (access(cloth->texture, R_OK) == 0 ||
            reject_unreadable(source, "texture", cloth->texture, errno, e->loader->problem));
}

static const range grid_side = {2, TELA_MAX_PARTICLES, "from 2 to the limit of 20,000,000"};
static const range detail_levels = {0, TELA_MAX_DETAIL_LEVELS, "from 0 to 8"};
static const range layer_number = {0, 1000, "from 0 to 1,000"};
static const range detail_budget = {0, TELA_MAX_PARTICLES, "from 0 to the limit of 20,000,000"};

static const field grid_fields[] = {
    {"size", read_pair, IN_GRID(size), .required = true, .range = &positive},
    {"particles", read_whole_pair, IN_GRID(particles), .required = true, .range = &grid_side},
    {0},
};

static const field detail_fields[] = {
    {"levels", read_whole, IN_CLOTH(def.detail_levels), .range = &detail_levels},
    {"max_particles", read_whole, IN_CLOTH(def.detail_budget), .unlimited = true,
     .range = &detail_budget},
    {0},
};

const field cloth_fields[] = {
    {"name", read_name, IN_CLOTH(name)},
    {"grid", IN_CLOTH(grid), .fields = grid_fields},
    {.key = "mesh"},
    {.key = "pattern"},
    {"edge", read_number, IN_CLOTH(edge), .range = &positive},
    {.key = "group"},
    {"scale", read_number, IN_CLOTH(def.placement.scale), .range = &positive},
    {"rotate", read_vector, IN_CLOTH(def.placement.rotate)},
    {"translate", read_vector, IN_CLOTH(def.placement.translate)},
    {"velocity", read_vector, IN_CLOTH(def.velocity)},
    {"material", IN_CLOTH(fabric), .fields = material_fields},
    {"weld", read_bool, IN_CLOTH(def.weld)},
    {"color", read_color, .range = &zero_to_one},
    {"texture", .read = read_texture},
    {.key = "pins"},
    {"rest", read_choice, IN_CLOTH(def.rest), .choices = rest_names},
    {"pattern_scale", read_number, IN_CLOTH(def.pattern_scale), .range = &positive},
    {.key = "rest_mesh"},
    {.key = "seams"},
    {.key = "folds"},
    {"layer", read_whole, IN_CLOTH(def.layer), .range = &layer_number},
    {.key = "regions"},
    {"pressure", read_number, IN_CLOTH(def.pressure),
     .keys_offset = offsetof(scene_cloth, pressure_keys)},
    {"sealed", read_bool, IN_CLOTH(def.sealed)},
    {"shrink", read_number, IN_CLOTH(def.shrink), .keys_offset = offsetof(scene_cloth, shrink_keys),
     .range = &shrink_share},
    {.key = "maps"},
    {"detail", read_section, .fields = detail_fields},
    {0},
};

static bool count_particles(const entry *e, double count, bool with_detail)
{
    double total = (double)e->loader->particles + count;
    if (total > TELA_MAX_PARTICLES)
        return REJECT(e,
                      "%.0f particles%s are more than the limit of 20,000,000; use coarser cloth",
                      total, with_detail ? " at the finest detail" : "");
    e->loader->particles = (size_t)total;
    return true;
}

// Each level of detail halves every edge.
static double finest_side(uint32_t particles, uint32_t levels)
{
    return (particles - 1.0) * (1U << levels) + 1;
}

// Its panels are joined by their stitches alone, and rest as they were cut.
static void set_pattern_defaults(const entry *e, scene_cloth *cloth)
{
    tela_cloth_def *def = &cloth->def;
    cloth->edge = cloth->edge > 0 ? cloth->edge : DEFAULT_EDGE;
    def->weld = def->weld && entry_child(e, "weld").node;
    def->rest = entry_child(e, "rest").node ? def->rest : TELA_REST_PATTERN;
    def->pattern_scale = def->pattern_scale > 0 ? def->pattern_scale : def->placement.scale;
}

static bool read_properties(const entry *e, scene_cloth *cloth)
{
    int geometry;
    cloth->def = tela_default_cloth_def();
    load_preset(e->loader, "cotton", &cloth->fabric);
    if (!read_fields(e, cloth_fields, cloth) || !read_material(e, &cloth->fabric, &cloth->fit) ||
        !pick_one_key(e, geometries, &geometry) || !keep_source(e, &cloth->source))
        return false;
    entry edge = entry_child(e, "edge");
    if (geometry == FROM_PATTERN)
        set_pattern_defaults(e, cloth);
    else if (edge.node)
        return REJECT(
            &edge, "only a 'pattern' is meshed at an 'edge'; remove it, or refine with 'detail'");
    entry rest = entry_child(e, "rest_mesh");
    if (rest.node && geometry != FROM_MESH)
        return REJECT(&rest, "only a 'mesh' can have a 'rest_mesh'; remove it");
    if (geometry != FROM_GRID)
        return true;

    entry shape = entry_child(e, "grid"), group = entry_child(e, "group");
    if (group.node)
        return REJECT(&group, "a grid has no groups; remove 'group', or use a 'mesh'");
    if (!read_fields(&shape, grid_fields, &cloth->grid))
        return false;
    entry particles = entry_child(&shape, "particles");
    const uint32_t *n = cloth->grid.particles, levels = cloth->def.detail_levels;
    return count_particles(&particles, finest_side(n[0], levels) * finest_side(n[1], levels),
                           levels);
}

static bool make_mesh(const entry *e, const scene_cloth *cloth, scene_mesh *mesh)
{
    if (cloth->grid.particles[0])
        return scene_mesh_make_grid(mesh, &cloth->grid, e->loader);
    const bool made = cloth->edge > 0
                          ? scene_mesh_cut_pattern(mesh, e, cloth->edge / cloth->def.pattern_scale)
                          : scene_mesh_load(mesh, e, "mesh");
    return made && count_particles(e, mesh->mesh.vertex_count, false);
}

// It takes the place of the mesh, which is left to give the start.
static bool read_rest_mesh(const entry *e, scene_cloth *cloth)
{
    scene_mesh rest = {0};
    scene_cloth faces = {0};
    const entry path = entry_child(e, "rest_mesh");
    bool ok = scene_mesh_load(&rest, e, path.key) && keep_faces(&rest, &faces, e->loader);
    const polygon_mesh *a = &cloth->polygons, *b = &faces.polygons;
    if (ok && (a->vertex_count != b->vertex_count || a->face_count != b->face_count ||
               a->corner_count != b->corner_count ||
               memcmp(a->corners, b->corners, a->corner_count * sizeof *a->corners) != 0))
        ok = REJECT(&path,
                    "%.1000s has other vertices or faces than the cloth's 'mesh'; export both in "
                    "the same order",
                    rest.path);
    cloth->def.start = cloth->def.mesh.positions;
    cloth->def.mesh = rest.mesh;
    cloth->polygons = faces.polygons;
    scene_mesh_free(&rest);
    return ok;
}

static bool read_geometry(const entry *e, scene_cloth *cloth)
{
    scene_mesh mesh = {0};
    entry pins = entry_child(e, "pins"), regions = entry_child(e, "regions");
    entry seams = entry_child(e, "seams"), folds = entry_child(e, "folds");
    entry maps = entry_child(e, "maps");
    bool ok = make_mesh(e, cloth, &mesh);
    ok = ok && (!pins.node || read_pins(&pins, &mesh, cloth)) &&
         (!regions.node || read_regions(&regions, &mesh, cloth)) &&
         read_maps(&maps, &mesh, cloth) && read_folds(&folds, &mesh, cloth) &&
         read_seams(&seams, &mesh, cloth) && keep_faces(&mesh, cloth, e->loader);
    cloth->def.mesh = mesh.mesh;
    ok = ok && (!entry_child(e, "rest_mesh").node || read_rest_mesh(e, cloth));
    scene_mesh_free(&mesh);
    return ok;
}

typedef struct named {
    const char *name;
    uint32_t index;
} named;

static int compare_named(const void *first, const void *second)
{
    const named *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

// Names tell cloths apart in the output.
static bool assign_names(scene_desc *s, loader *l)
{
    named *sorted = ARENA_NEW(l->scratch, named, s->cloth_count);
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        scene_cloth *cloth = &s->cloths[i];
        if (!cloth->name)
            cloth->name = arena_printf(l->memory, "cloth%u", i);
        if (!cloth->name || !sorted)
            return OUT_OF_MEMORY(l->problem);
        sorted[i] = (named){cloth->name, i};
    }
    qsort(sorted, s->cloth_count, sizeof *sorted, compare_named);
    for (const named *n = sorted + 1; n < sorted + s->cloth_count; n++)
        if (strcmp(n[-1].name, n->name) == 0)
            return BAD_INPUT(l->problem,
                             "%s: the cloth at %s is also named '%s'; give each its own name",
                             s->cloths[n->index].source, s->cloths[n[-1].index].source, n->name);
    return true;
}

bool read_cloths(const entry *e, void *target)
{
    scene_desc *s = target;
    e->loader->fps = s->settings.fps;
    s->cloths = allocate_items(e, sizeof *s->cloths, &s->cloth_count);
    if (!s->cloths)
        return false;
    if (s->cloth_count == 0)
        return REJECT(e, "'cloths' is empty; add one, as %s shows", e->loader->terms->example);

    // Two passes, so that a slip or too many particles is reported before any geometry is built.
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        entry item = entry_item(e, i);
        if (!read_properties(&item, &s->cloths[i]))
            return false;
    }
    if (!assign_names(s, e->loader))
        return false;
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        entry item = entry_item(e, i);
        if (!read_geometry(&item, &s->cloths[i]))
            return false;
    }
    return true;
}
