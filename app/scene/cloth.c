#include "app/scene/parts.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define IN_CLOTH(member) .offset = offsetof(scene_cloth, member)
#define IN_GRID(member) .offset = offsetof(grid, member)

enum { FROM_GRID, FROM_MESH };
static const char *const geometries[] = {"grid", "mesh", NULL};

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
    if (!read_path(e, &cloth->texture))
        return false;
    if (access(cloth->texture, R_OK) != 0)
        return REJECT(e, "cannot read the texture %s: %s; paths are relative to the scene file",
                      cloth->texture, strerror(errno));
    return true;
}

static const range grid_side = {2, TELA_MAX_PARTICLES, "from 2 to the limit of 20,000,000"};
static const range detail_levels = {0, TELA_MAX_DETAIL_LEVELS, "from 0 to 8"};
static const range detail_budget = {0, TELA_MAX_PARTICLES, "from 0 to the limit of 20,000,000"};

static const field grid_fields[] = {
    {"size", read_pair, IN_GRID(size), .required = true, .range = &positive},
    {"particles", read_whole_pair, IN_GRID(particles), .required = true, .range = &grid_side},
    {0},
};

static const field detail_fields[] = {
    {"levels", read_whole, IN_CLOTH(def.detail_levels), .range = &detail_levels},
    {"max_particles", read_whole, IN_CLOTH(def.detail_budget), .range = &detail_budget},
    {0},
};

static const char *const rest_names[] = {"shape", "pattern", NULL};

static const field cloth_fields[] = {
    {"name", read_name, IN_CLOTH(name)},
    {.key = "grid"},
    {.key = "mesh"},
    {.key = "group"},
    {"scale", read_number, IN_CLOTH(def.placement.scale), .range = &positive},
    {"rotate", read_vector, IN_CLOTH(def.placement.rotate)},
    {"translate", read_vector, IN_CLOTH(def.placement.translate)},
    {"velocity", read_vector, IN_CLOTH(def.velocity)},
    {"material", read_material, IN_CLOTH(def.material)},
    {"weld", read_bool, IN_CLOTH(def.weld)},
    {"color", read_color, .range = &zero_to_one},
    {"texture", .read = read_texture},
    {.key = "pins"},
    {"rest", read_choice, IN_CLOTH(def.rest), .choices = rest_names},
    {"pattern_scale", read_number, IN_CLOTH(def.pattern_scale), .range = &positive},
    {.key = "seams"},
    {"regions", .read = read_unsupported_unless_empty},
    {"pressure", read_number, IN_CLOTH(def.pressure)},
    {"detail", read_section, .fields = detail_fields},
    {0},
};

static bool count_particles(const entry *e, size_t count)
{
    e->loader->particles += count;
    if (e->loader->particles > TELA_MAX_PARTICLES)
        return REJECT(e, "%zu particles are more than the limit of 20,000,000; use coarser cloth",
                      e->loader->particles);
    return true;
}

// Leaves `g` zeroed for a cloth made from a mesh.
static bool read_properties(const entry *e, scene_cloth *cloth, grid *g)
{
    int geometry;
    cloth->def = tela_default_cloth_def();
    if (!read_fields(e, cloth_fields, cloth) || !pick_one_key(e, geometries, &geometry) ||
        !keep_source(e, &cloth->source))
        return false;
    if (geometry == FROM_MESH)
        return true;

    entry shape = entry_child(e, "grid"), group = entry_child(e, "group");
    if (group.node)
        return REJECT(&group, "a grid has no groups; remove 'group', or use a 'mesh'");
    if (!read_fields(&shape, grid_fields, g))
        return false;
    entry particles = entry_child(&shape, "particles");
    return count_particles(&particles, (size_t)g->particles[0] * g->particles[1]);
}

static bool read_geometry(const entry *e, scene_cloth *cloth, const grid *g)
{
    scene_mesh mesh = {0};
    entry pins = entry_child(e, "pins"), seams = entry_child(e, "seams");
    bool ok = g->particles[0]
                  ? scene_mesh_make_grid(&mesh, g, e->loader)
                  : scene_mesh_load(&mesh, e) && count_particles(e, mesh.mesh.vertex_count);
    ok = ok && (!pins.node || read_pins(&pins, &mesh, cloth)) && read_seams(&seams, &mesh, cloth);
    cloth->def.mesh = mesh.mesh;
    scene_mesh_free(&mesh);
    return ok;
}

// Names tell cloths apart in the output.
static bool settle_name(const entry *e, scene *s, uint32_t index)
{
    scene_cloth *cloth = &s->cloths[index];
    if (!cloth->name)
        cloth->name = arena_printf(&s->memory, "cloth%u", index);
    if (!cloth->name)
        return OUT_OF_MEMORY(e->loader->problem);
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(s->cloths[i].name, cloth->name) == 0)
            return REJECT(e, "the cloth at %s is also named '%s'; give each its own name",
                          s->cloths[i].source, cloth->name);
    return true;
}

bool read_cloths(const entry *e, void *target)
{
    scene *s = target;
    s->cloths = allocate_items(e, sizeof *s->cloths, &s->cloth_count);
    if (!s->cloths)
        return false;
    if (s->cloth_count == 0)
        return REJECT(e, "'cloths' is empty; add one, as 'tela scenes sphere' shows");
    grid *grids = ARENA_NEW(e->loader->scratch, grid, s->cloth_count);
    if (!grids)
        return OUT_OF_MEMORY(e->loader->problem);

    // Two passes, so that a slip or too many particles is reported before any geometry is built.
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        entry item = entry_item(e, i);
        if (!read_properties(&item, &s->cloths[i], &grids[i]) || !settle_name(&item, s, i))
            return false;
    }
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        entry item = entry_item(e, i);
        if (!read_geometry(&item, &s->cloths[i], &grids[i]))
            return false;
    }
    return true;
}
