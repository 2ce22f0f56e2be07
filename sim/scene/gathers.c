#include "sim/scene/gathers.h"

// Sides that differ by less than this share are of one length, but for rounding.
#define LEAST_EASE 0.005

enum { RINGS = 3 };

// Lengths along `direction` are multiplied by `ratio`.
typedef struct gathering {
    vec3 direction;
    double ratio;
    uint32_t ring; // of particles from the seam, counted from 1; 0 if it is not gathered
} gathering;

// Its squared length with the slides, over that without.
static double slide_factor(const cloth *c, uint32_t side)
{
    if (!c->slides)
        return 1;
    const uint32_t *corners = c->mesh.face_particles;
    const vec3 given = cloth_side(c, side);
    const vec3 slid = vec3_add(
        given, vec3_sub(c->slides[corners[side_end(side)]], c->slides[corners[side_start(side)]]));
    return vec3_dot(slid, slid) / max_d(vec3_dot(given, given), DBL_MIN);
}

static double side_length(const cloth *c, uint32_t side)
{
    const face_chart chart = cloth_chart(c, side / 3);
    return chart_side(&chart, side % 3) * sqrt(slide_factor(c, side));
}

static vec3 side_direction(const cloth *c, uint32_t side)
{
    return vec3_unit(cloth_side(c, side));
}

static bool mark_seams(const cloth *c, const edge_table *sewn, gathering *all)
{
    const uint32_t *corners = c->mesh.face_particles;
    bool any = false;
    for (uint32_t side = 0; side < 3 * c->mesh.face_count; side++) {
        const uint32_t twin = side_twin(sewn, side);
        const uint32_t ends[2] = {corners[side_start(side)], corners[side_end(side)]};
        if (twin == NO_SIDE ||
            (ends[0] == corners[side_end(twin)] && ends[1] == corners[side_start(twin)]))
            continue;
        const double ratio = side_length(c, twin) / side_length(c, side);
        for (int k = 0; k < 2 && ratio < 1 - LEAST_EASE; k++) {
            if (!all[ends[k]].ring || ratio < all[ends[k]].ratio)
                all[ends[k]] = (gathering){side_direction(c, side), ratio, 1};
            any = true;
        }
    }
    return any;
}

static void mark_ring(const clean_mesh *mesh, gathering *all, uint32_t ring)
{
    for (uint32_t k = 0; k < 6 * mesh->face_count; k++) {
        const gathering from =
            all[mesh->face_particles[k % 2 ? side_start(k / 2) : side_end(k / 2)]];
        gathering *to = &all[mesh->face_particles[k / 2]];
        const double ratio = from.ratio + (1 - from.ratio) / (RINGS + 2 - ring);
        if (from.ring == ring - 1 && (!to->ring || (to->ring == ring && ratio < to->ratio)))
            *to = (gathering){from.direction, ratio, ring};
    }
}

// Of its squared length. It depends on its two ends alone, so both its faces agree.
static double side_factor(const cloth *c, const gathering *all, uint32_t side)
{
    double factor = 1;
    for (int k = 0; k < 2; k++) {
        const gathering *g = &all[c->mesh.face_particles[k ? side_end(side) : side_start(side)]];
        const double cosine = vec3_dot(g->direction, side_direction(c, side));
        factor -= (1 - g->ratio * g->ratio) * cosine * cosine / 2;
    }
    return factor * slide_factor(c, side);
}

// The metric that gives the sides those lengths: C = -(sum over them of l^2 sym(g_a g_b^T)), where
// g_a and g_b are the gradients of the shape functions of a side's ends.
static sym2 stretch_of(const cloth *c, const gathering *all, uint32_t face)
{
    const face_chart f = cloth_chart(c, face);
    sym2 metric = {0, 0, 0};
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t a = (k + 1) % 3, b = (k + 2) % 3;
        const double squared =
            chart_side(&f, k) * chart_side(&f, k) * side_factor(c, all, 3 * face + k);
        metric.uu -= squared * f.du[a] * f.du[b];
        metric.uv -= squared * (f.du[a] * f.dv[b] + f.du[b] * f.dv[a]) / 2;
        metric.vv -= squared * f.dv[a] * f.dv[b];
    }
    return stretch_of_metric(metric, 1);
}

bool gathers_plan(cloth *c, pool *memory)
{
    const clean_mesh *mesh = &c->mesh;
    if (c->stitch_count == 0)
        return true;
    pool scratch = {0};
    const uint32_t *faces = renamed_faces(mesh, c->joint, &scratch);
    gathering *all = POOL_NEW(&scratch, gathering, mesh->particle_count);
    edge_table sewn;
    bool ok = !scratch.failed &&
              edge_table_build(faces, mesh->face_count, mesh->particle_count, &scratch, &sewn);
    if (ok && (mark_seams(c, &sewn, all) || c->slides)) {
        for (uint32_t ring = 2; ring <= RINGS; ring++)
            mark_ring(mesh, all, ring);
        ok = (c->gathers = POOL_NEW(memory, sym2, mesh->face_count)) != NULL;
        for (uint32_t face = 0; ok && face < mesh->face_count; face++)
            c->gathers[face] = stretch_of(c, all, face);
    }
    pool_free(&scratch);
    return ok;
}
