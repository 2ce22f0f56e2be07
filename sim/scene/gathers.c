#include "sim/scene/gathers.h"

// Sides that differ by less than this share are of one length, but for rounding.
#define LEAST_EASE 0.005

// It comes back to its length over so many edges, or over that share of a shallower panel.
enum { RINGS = 3 };
#define GATHERED_DEPTH 0.4

// Lengths along `direction` are multiplied by `ratio`.
typedef struct gathering {
    vec3 direction;
    double ratio;
    uint32_t ring; // of particles from the seam, counted from 1; 0 if it is not gathered
    uint32_t last_ring;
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

// 1, unless it is the longer side of a seam.
static double gathered_ratio(const cloth *c, const edge_table *sewn, uint32_t side)
{
    const uint32_t *corners = c->mesh.face_particles, twin = side_twin(sewn, side);
    if (twin == NO_SIDE || (corners[side_start(side)] == corners[side_end(twin)] &&
                            corners[side_end(side)] == corners[side_start(twin)]))
        return 1;
    const double ratio = side_length(c, twin) / side_length(c, side);
    return ratio < 1 - LEAST_EASE ? ratio : 1;
}

static bool mark_seams(const cloth *c, const edge_table *sewn, gathering *all)
{
    const uint32_t *corners = c->mesh.face_particles;
    bool any = false;
    for (uint32_t side = 0; side < 3 * c->mesh.face_count; side++) {
        const uint32_t ends[2] = {corners[side_start(side)], corners[side_end(side)]};
        const double ratio = gathered_ratio(c, sewn, side);
        for (int k = 0; k < 2 && ratio < 1; k++) {
            if (!all[ends[k]].ring || ratio < all[ends[k]].ratio)
                all[ends[k]] = (gathering){side_direction(c, side), ratio, .ring = 1};
            any = true;
        }
    }
    return any;
}

// A panel's depth is its area over the length that is gathered.
static bool limit_rings(const cloth *c, const edge_table *sewn, gathering *all, pool *scratch)
{
    const uint32_t *corners = c->mesh.face_particles, *panels = find_panels(&c->mesh, scratch);
    double *areas = POOL_NEW(scratch, double, c->mesh.particle_count);
    double *lengths = POOL_NEW(scratch, double, c->mesh.particle_count);
    for (uint32_t side = 0; !scratch->failed && side < 3 * c->mesh.face_count; side++) {
        const uint32_t panel = panels[corners[side]];
        areas[panel] += cloth_chart(c, side / 3).area / 3;
        lengths[panel] += gathered_ratio(c, sewn, side) < 1 ? side_length(c, side) : 0;
    }
    for (uint32_t i = 0; !scratch->failed && i < c->mesh.particle_count; i++) {
        const double depth = areas[panels[i]] / max_d(lengths[panels[i]], DBL_MIN);
        all[i].last_ring = (uint32_t)clamp(GATHERED_DEPTH * depth / cloth_spacing(c), 1, RINGS);
    }
    return !scratch->failed;
}

static void mark_ring(const clean_mesh *mesh, gathering *all, uint32_t ring)
{
    for (uint32_t k = 0; k < 6 * mesh->face_count; k++) {
        const gathering from =
            all[mesh->face_particles[k % 2 ? side_start(k / 2) : side_end(k / 2)]];
        gathering *to = &all[mesh->face_particles[k / 2]];
        if (from.ring != ring - 1 || ring > from.last_ring)
            continue;
        const double ratio = from.ratio + (1 - from.ratio) / (from.last_ring + 2 - ring);
        if (!to->ring || (to->ring == ring && ratio < to->ratio))
            *to = (gathering){from.direction, ratio, ring, from.last_ring};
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
        ok = limit_rings(c, &sewn, all, &scratch);
        for (uint32_t ring = 2; ok && ring <= RINGS; ring++)
            mark_ring(mesh, all, ring);
        ok = ok && (c->gathers = POOL_NEW(memory, sym2, mesh->face_count)) != NULL;
        for (uint32_t face = 0; ok && face < mesh->face_count; face++)
            c->gathers[face] = stretch_of(c, all, face);
    }
    pool_free(&scratch);
    return ok;
}
