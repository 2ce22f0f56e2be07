// A collider's `cache` or a pin's `follow`, with its `cache_fps` and `cache_start`.
#include "app/formats/character/rig.h"
#include "app/scene/checksum.h"
#include "app/scene/mismatch.h"
#include "app/scene/parts.h"

#include <math.h>

static bool map_vertices(scene_cache *c, const scene_mesh *mesh, loader *l)
{
    c->vertex_count = mesh->mesh.vertex_count;
    c->file_vertex_count =
        mesh->path ? (uint32_t)(mesh->file.positions.count / 3) : c->vertex_count;
    uint32_t *file_vertices = ARENA_NEW(l->memory, uint32_t, c->vertex_count);
    if (!file_vertices)
        return OUT_OF_MEMORY(l->problem);
    for (uint32_t i = 0; i < c->file_vertex_count; i++)
        if (!mesh->path)
            file_vertices[i] = i;
        else if (mesh->vertex_numbers[i] != LEFT_OUT)
            file_vertices[mesh->vertex_numbers[i]] = i;
    c->file_vertices = file_vertices;
    return true;
}

static bool resolve_start(const entry *collider, scene_cache *c)
{
    entry start = entry_child(collider, "cache_start");
    if (!start.node)
        c->start = c->first_frame;
    else if ((float)c->start > (float)cache_last_frame(c))
        return REJECT(&start, "'cache_start' is past the end of %s; choose a frame from %g to %g",
                      c->path, c->first_frame, cache_last_frame(c));
    return true;
}

static void include_shape(scene_cache *c, tela_mesh mesh, const double *shape, bool is_first)
{
    mesh.positions = shape;
    const scene_box box = mesh_bounds(&mesh);
    for (size_t k = 0; k < 3; k++) {
        c->min[k] = is_first ? box.min[k] : fmin(c->min[k], box.min[k]);
        c->max[k] = is_first ? box.max[k] : fmax(c->max[k], box.max[k]);
    }
}

// Every sample is read once, so that a bad one stops the run now and not hours into it.
static bool scan_samples(scene_cache *c, const tela_mesh *mesh, double *shape, problem *p)
{
    c->checksum = checksum_numbers(0, &c->step, 1);
    for (uint32_t sample = 0; sample < c->sample_count; sample++) {
        if (!cache_read(c, sample, shape, p))
            return false;
        c->checksum = checksum_numbers(c->checksum, shape, 3 * (size_t)c->vertex_count);
        include_shape(c, *mesh, shape, sample == 0);
        if (sample == 0 && !c->rig)
            c->warning = explain_mismatch(mesh, shape);
    }
    return true;
}

bool read_deformation(const entry *e, const char *key, const scene_mesh *mesh, scene_cache *c,
                      const double **first)
{
    loader *l = e->loader;
    entry path = entry_child(e, key);
    double *shape = ARENA_NEW(l->memory, double, 3 * (size_t)mesh->mesh.vertex_count);
    if (!shape)
        return OUT_OF_MEMORY(l->problem);
    c->bundled = find_bundled(bundled_caches, &path);
    c->path = c->bundled ? c->bundled->name : c->path;
    if (!keep_source(&path, &c->source) || !map_vertices(c, mesh, l) ||
        !cache_open(c, l->problem) || !resolve_start(e, c) ||
        !scan_samples(c, &mesh->mesh, shape, l->problem) ||
        !cache_read(c, cache_sample_at(c, 0), shape, l->problem))
        return false;

    if (!explain_mismatch(&mesh->mesh, shape))
        c->warning = NULL; // the mesh was exported at `cache_start`
    if (c->rig && c->rig->has_lost_curves)
        c->warning = "has steps or splines, which play as straight lines; export it with a sample "
                     "in each frame";
    *first = shape;
    return true;
}
