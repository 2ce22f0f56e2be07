// Hands a scene to the library.
#include "app/scene/scene.h"

#include <math.h>
#include <stdlib.h>

// So that a box drawn exactly to an edge of the cloth holds it, despite rounding in the placement.
#define BOX_SLACK 1e-9

bool library_call(tela_sim *sim, tela_status status, const char *source, problem *p)
{
    if (status == TELA_OK)
        return true;
    if (status == TELA_NO_MEMORY)
        return OUT_OF_MEMORY(p);
    if (status == TELA_INVALID)
        return BAD_INPUT(p, "%s: %s", source, tela_message(sim));
    return RUN_FAILED(p, "%s: %s", source, tela_message(sim));
}

scene_box mesh_bounds(const tela_mesh *mesh)
{
    scene_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        const double *x = mesh->positions + 3 * (size_t)mesh->triangles[corner];
        for (int k = 0; k < 3; k++) {
            box.min[k] = fmin(box.min[k], x[k]);
            box.max[k] = fmax(box.max[k], x[k]);
        }
    }
    return box;
}

bool scene_box_holds(const scene_box *box, const double x[3])
{
    for (int k = 0; k < 3; k++)
        if (x[k] < box->min[k] - BOX_SLACK || x[k] > box->max[k] + BOX_SLACK)
            return false;
    return true;
}

static bool reject_empty_box(const scene_pin *pin, const tela_mesh *mesh, problem *p)
{
    scene_box b = mesh_bounds(mesh);
    return BAD_INPUT(p,
                     "%s: the pin's box selects no vertex; move or widen it: once placed, the "
                     "cloth spans [%.4g, %.4g, %.4g] to [%.4g, %.4g, %.4g]",
                     pin->source, b.min[0], b.min[1], b.min[2], b.max[0], b.max[1], b.max[2]);
}

static bool add_pin(tela_sim *sim, tela_id cloth, const scene_pin *pin, problem *p)
{
    tela_pin_def def = pin->def;
    def.cloth = cloth;
    if (!pin->has_box)
        return library_call(sim, tela_add_pin(sim, &def, NULL), pin->source, p);

    tela_cloth_view view = TELA_SIZED(view);
    if (!library_call(sim, tela_read_cloth(sim, cloth, &view), pin->source, p))
        return false;
    uint32_t *vertices = calloc(view.mesh.vertex_count, sizeof *vertices);
    if (!vertices)
        return OUT_OF_MEMORY(p);
    def.vertices = vertices;
    for (uint32_t i = 0; i < view.mesh.vertex_count; i++)
        if (scene_box_holds(&pin->box, view.mesh.positions + 3 * (size_t)i))
            vertices[def.vertex_count++] = i;

    bool added = def.vertex_count ? library_call(sim, tela_add_pin(sim, &def, NULL), pin->source, p)
                                  : reject_empty_box(pin, &view.mesh, p);
    free(vertices);
    return added;
}

static bool add_cloth(tela_sim *sim, const scene_cloth *cloth, problem *p)
{
    tela_id id = 0;
    if (!library_call(sim, tela_add_cloth(sim, &cloth->def, &id), cloth->source, p))
        return false;
    for (uint32_t i = 0; i < cloth->pin_count; i++)
        if (!add_pin(sim, id, &cloth->pins[i], p))
            return false;
    return true;
}

static bool build(tela_sim *sim, const scene *s, problem *p)
{
    if (!library_call(sim, tela_configure(sim, &s->settings), s->name, p))
        return false;
    for (uint32_t i = 0; i < s->cloth_count; i++)
        if (!add_cloth(sim, &s->cloths[i], p))
            return false;
    for (uint32_t i = 0; i < s->collider_count; i++) {
        const scene_collider *collider = &s->colliders[i];
        if (!library_call(sim, tela_add_collider(sim, &collider->def, NULL), collider->source, p))
            return false;
    }
    return library_call(sim, tela_start(sim), s->name, p);
}

tela_sim *scene_start(const scene *s, problem *p)
{
    tela_sim *sim = tela_create();
    if (sim ? build(sim, s, p) : OUT_OF_MEMORY(p))
        return sim;
    if (sim)
        tela_destroy(sim);
    return NULL;
}

tela_status scene_advance(const scene *s, tela_sim *sim, problem *p)
{
    tela_status status = tela_advance(sim);
    library_call(sim, status, s->name, p);
    return status;
}
