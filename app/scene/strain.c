#include "app/scene/strain.h"

#include <math.h>

// An edge that fits its pattern has 1 +- FITTING_STRAIN times the pattern's length, and its rest
// length is 1 - shrink times that length.
static double largest_fitting_strain(double shrink)
{
    return fmax((1 + FITTING_STRAIN) / (1 - shrink) - 1, 1 - (1 - FITTING_STRAIN) / (1 - shrink));
}

// For each vertex, the strain that its regions account for, or 0. NULL if there is no memory.
static double *allow_for_regions(const scene_cloth *cloth, const double *placed, arena *scratch)
{
    const tela_mesh *mesh = &cloth->def.mesh;
    double *allowed = ARENA_NEW(scratch, double, mesh->vertex_count);
    bool *is_chosen = ARENA_NEW(scratch, bool, mesh->vertex_count);
    uint32_t *faces = ARENA_NEW(scratch, uint32_t, mesh->triangle_count);
    if (!allowed || !is_chosen || !faces)
        return NULL;
    for (uint32_t r = 0; r < cloth->region_count; r++) {
        const scene_region *region = &cloth->regions[r];
        double strain = largest_fitting_strain(region->def.shrink);
        size_t count = scene_region_faces(region, mesh, placed, is_chosen, faces);
        for (size_t i = 0; i < 3 * count; i++) {
            uint32_t vertex = mesh->triangles[3 * (size_t)faces[i / 3] + i % 3];
            allowed[vertex] = fmax(allowed[vertex], strain);
        }
    }
    return allowed;
}

static double strained_share(const tela_mesh *mesh, const float *strain, const double *allowed)
{
    double count = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        bool strained = true;
        for (size_t k = 0; k < 3; k++) {
            uint32_t vertex = mesh->triangles[3 * t + k];
            strained = strained && strain[vertex] > fmax(allowed[vertex], FITTING_STRAIN);
        }
        count += strained;
    }
    return count / mesh->triangle_count;
}

bool measure_strained_share(const scene_cloth *cloth, tela_sim *sim, tela_id id, double *share,
                            problem *p)
{
    tela_cloth_view view = TELA_SIZED(view);
    if (!library_call(sim, tela_read_cloth(sim, id, &view), cloth->source, p))
        return false;
    arena scratch = {0};
    float *strain = ARENA_NEW(&scratch, float, view.mesh.vertex_count);
    const double *allowed = allow_for_regions(cloth, view.mesh.positions, &scratch);
    bool measured = strain && allowed ? library_call(sim, tela_inspect_cloth(sim, id, strain, NULL),
                                                     cloth->source, p)
                                      : OUT_OF_MEMORY(p);
    if (measured)
        *share = strained_share(&cloth->def.mesh, strain, allowed);
    arena_free(&scratch);
    return measured;
}
