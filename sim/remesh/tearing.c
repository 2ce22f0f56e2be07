#include "sim/remesh/tearing.h"

#include "sim/math/union_find.h"
#include "sim/remesh/lips.h"
#include "sim/remesh/seam_weld.h"
#include "sim/remesh/splits.h"
#include "sim/remesh/tear_sites.h"
#include "sim/world/residence.h"

// A tear gains an edge a step, and steps are cut so that it runs at this speed, m/s, times its
// overload. A slower one would leave the rest of the cloth overloaded, and it would go to shreds.
#define TEAR_SPEED 20
#define SHORTEST_TEAR_STEP 5e-5 // s

// Asks for two levels of detail.
#define SITE_SIZE_RATIO 4

typedef struct tearer {
    world *w;
    vertex_faces fans;
    bool *is_held; // (particles)
    site_list sites;
    pool memory;
} tearer;

// A pin holds them, other than by weights between 0 and 1; or they are still to be sewn.
static bool find_held(tearer *g)
{
    const world *w = g->w;
    const model *m = &w->model;
    g->is_held = pool_copy(&g->memory, w->state.pinned, m->particle_count, sizeof *g->is_held);
    for (uint32_t k = 0; g->is_held && k < m->cloth_count; k++) {
        const cloth_range *range = &m->cloths[k];
        const bool *open = seams_find_open(range->cloth, &w->state.topologies.items[k], &g->memory);
        for (uint32_t node = 0; open && node < range->nodes.given_count; node++)
            g->is_held[range->particle_of[node]] |= open[range->cloth->joint[node]];
    }
    for (const pin *p = w->state.pins.items; p < w->state.pins.items + w->state.pins.count; p++)
        for (uint32_t k = 0;
             g->is_held && !p->weights && pin_holds(p, w->trial.from.time) && k < p->count; k++)
            g->is_held[pin_particle(m, p, k)] = true;
    return !g->memory.failed;
}

static double step_for_sites(const tearer *g)
{
    const model *m = &g->w->model;
    double h = INFINITY;
    for (const tear_site *s = g->sites.items; s < g->sites.items + g->sites.count; s++) {
        const uint32_t side = m->edges.sides[m->edges.edges[s->edges[0]].first];
        const face_chart chart = model_chart(m, side / 3);
        h = min_d(h, chart_side(&chart, side % 3) / (TEAR_SPEED * s->ratio));
    }
    return max_d(h, SHORTEST_TEAR_STEP);
}

// ---- Detail ------------------------------------------------------------------------------------

static bool refine_sites(tearer *g)
{
    const model *m = &g->w->model;
    float *size_ratio = POOL_NEW(&g->memory, float, m->face_count);
    for (size_t n = 0; size_ratio && n < g->sites.count; n++) {
        uint32_t at[3];
        for (int k = site_particles(m, &g->sites.items[n], at); k-- > 0;)
            for (uint32_t j = g->fans.first[at[k]]; j < g->fans.first[at[k] + 1]; j++)
                size_ratio[g->fans.faces[j]] = SITE_SIZE_RATIO;
    }
    bool ok = size_ratio != NULL;
    for (uint32_t k = 0; ok && k < m->cloth_count; k++)
        ok = refine_cloth(&g->w->state.topologies.items[k], m, &m->cloths[k], size_ratio);
    return ok;
}

// ---- Cutting -----------------------------------------------------------------------------------

static bool share_uncut_edge(const model *m, const tear_site *s, uint32_t corner, uint32_t other)
{
    for (int k = 0; k < 4; k++) {
        const uint32_t edge = m->edges.side_edge[k / 2 ? side_end(corner) : side_start(corner)];
        if (edge == m->edges.side_edge[k % 2 ? side_end(other) : side_start(other)] &&
            edge != s->edges[0] && edge != s->edges[1])
            return true;
    }
    return false;
}

// The part with the particle's first face keeps it.
static bool part_faces(tearer *g, const tear_site *s, uint32_t particle)
{
    const model *m = &g->w->model;
    const uint32_t *faces = g->fans.faces + g->fans.first[particle];
    const uint32_t count = g->fans.first[particle + 1] - g->fans.first[particle];
    uint32_t *sets = POOL_NEW(&g->memory, uint32_t, count);
    uint32_t *copies = POOL_NEW(&g->memory, uint32_t, count);
    if (g->memory.failed)
        return false;
    sets_start(sets, count);
    for (uint32_t j = 0; j < count; j++)
        for (uint32_t k = 0; k < j; k++)
            if (share_uncut_edge(m, s, corner_with(m, faces[j], particle),
                                 corner_with(m, faces[k], particle)))
                set_union(sets, k, j);
    topology *t = &g->w->state.topologies.items[m->particle_cloth[particle]];
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t part = set_find(sets, k);
        if (part == set_find(sets, 0))
            continue;
        copies[part] =
            copies[part] ? copies[part] : topology_add_copy(t, m->particle_node[particle]);
        const uint32_t key = corner_key(&face_cloth(m, faces[k])->tree, m->origins[faces[k]],
                                        corner_with(m, faces[k], particle) % 3);
        if (copies[part] == NO_NODE ||
            !node_map_set(&t->tears.corners, key, copies[part] - FIRST_COPY + 1))
            return false;
    }
    return true;
}

static bool cut_site(tearer *g, const tear_site *s)
{
    uint32_t at[3];
    bool ok = true;
    for (int k = 0, count = site_particles(&g->w->model, s, at); ok && k < count; k++)
        ok = g->is_held[at[k]] || part_faces(g, s, at[k]);
    return ok;
}

// A cloth that has just been refined is left for a step.
static tela_status open_sites(tearer *g)
{
    world *w = g->w;
    const topology *topologies = w->state.topologies.items;
    uint32_t *versions = POOL_NEW(&g->memory, uint32_t, w->model.cloth_count);
    uint32_t *copies = POOL_NEW(&g->memory, uint32_t, w->model.cloth_count);
    bool *is_refined = POOL_NEW(&g->memory, bool, w->model.cloth_count);
    for (uint32_t k = 0; !g->memory.failed && k < w->model.cloth_count; k++) {
        versions[k] = topologies[k].version;
        copies[k] = (uint32_t)topologies[k].tears.sources.count;
    }
    bool ok = !g->memory.failed && refine_sites(g);
    for (uint32_t k = 0; ok && k < w->model.cloth_count; k++)
        is_refined[k] = topologies[k].version != versions[k];
    for (const tear_site *s = g->sites.items; ok && s < g->sites.items + g->sites.count; s++)
        ok = is_refined[w->model.particle_cloth[s->particle]] || cut_site(g, s);
    if (!ok)
        return world_out_of_memory(w);
    w->state.step_size = min_d(w->state.step_size, step_for_sites(g));
    w->state.progress = w->trial.to.progress;
    TRY(world_rebuild(w));
    return lips_part(w, copies) ? residence_enter(w) : world_out_of_memory(w);
}

tela_status tear_overloaded(world *w)
{
    const model *m = &w->model;
    TRY(residence_fetch(w));
    tearer g = {.w = w};
    tela_status status = TELA_OK;
    if (!vertex_faces_build(&g.fans, m->faces, m->face_count, m->particle_count, &g.memory) ||
        !find_held(&g) || !tear_sites_find(&g.sites, w, &g.fans, g.is_held))
        status = world_out_of_memory(w);
    else if (g.sites.count > 0)
        status = open_sites(&g);
    LIST_FREE(&g.sites);
    pool_free(&g.memory);
    return status;
}
