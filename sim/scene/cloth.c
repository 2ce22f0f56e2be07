#include "sim/scene/cloth.h"

#include "sim/scene/gathers.h"

// UVs whose area is less than this part of their squared size are no pattern to cut a face by.
#define THINNEST_PATTERN 1e-3

static face_chart chart_of_shape(const clean_mesh *mesh, size_t face)
{
    const uint32_t *corners = mesh->face_particles + 3 * face;
    const vec3 e1 = vec3_sub(mesh->positions[corners[1]], mesh->positions[corners[0]]);
    const vec3 e2 = vec3_sub(mesh->positions[corners[2]], mesh->positions[corners[0]]);
    const vec3 normal = vec3_unit(vec3_cross(e1, e2));
    const vec3 weft = vec3_unit(vec3_cross(normal, mesh->warp[face]));
    const vec3 warp = vec3_cross(weft, normal);
    return chart_of(vec3_dot(e1, warp), vec3_dot(e1, weft), vec3_dot(e2, warp), vec3_dot(e2, weft));
}

// In units of UV. False if the face has no usable UVs.
static bool chart_of_pattern(const clean_mesh *mesh, size_t face, face_chart *chart)
{
    const uint32_t *corners = mesh->face_uvs + 3 * face;
    double u[3], v[3];
    for (int k = 0; k < 3; k++) {
        if (corners[k] == TELA_NO_UV)
            return false;
        u[k] = mesh->uvs[(size_t)2 * corners[k]] - mesh->uvs[(size_t)2 * corners[0]];
        v[k] = mesh->uvs[(size_t)2 * corners[k] + 1] - mesh->uvs[(size_t)2 * corners[0] + 1];
    }
    *chart = chart_of(u[1], v[1], u[2], v[2]);
    return chart->area > THINNEST_PATTERN * (u[1] * u[1] + v[1] * v[1] + u[2] * u[2] + v[2] * v[2]);
}

// A face without a pattern keeps the lengths that it was given.
face_chart cloth_chart(const cloth *c, uint32_t face)
{
    face_chart chart;
    return c->flat_at_rest && chart_of_pattern(&c->mesh, face, &chart)
               ? chart_scaled(chart, c->pattern_scale)
               : chart_of_shape(&c->mesh, face);
}

face_chart cloth_shrunk(const cloth *c, uint32_t face, face_chart part, double gathered)
{
    const double scale = region_of(c, face)->scale;
    part = scale == 1 ? part : chart_scaled(part, scale);
    if (!c->gathers)
        return part;
    const sym2 g = c->gathers[face];
    return chart_stretched(
        part, (sym2){1 + gathered * (g.uu - 1), gathered * g.uv, 1 + gathered * (g.vv - 1)});
}

face_chart cloth_ungrown(const cloth *c, uint32_t face, face_chart part, double grown)
{
    const face_chart whole = cloth_shrunk(c, face, cloth_chart(c, face), 1);
    vec3 u = {0, 0, 0}, v = {0, 0, 0};
    for (size_t k = 0; k < 3; k++) {
        const vec3 x = c->wrapped[c->mesh.face_particles[(size_t)3 * face + k]];
        u = vec3_mad(u, whole.du[k], x);
        v = vec3_mad(v, whole.dv[k], x);
    }
    const sym2 metric = {vec3_dot(u, u), vec3_dot(u, v), vec3_dot(v, v)};
    return chart_stretched(part, stretch_of_metric(metric, 1 - grown));
}

static double scale_for_equal_areas(const clean_mesh *mesh)
{
    double given = 0, drawn = 0;
    face_chart chart;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        if (chart_of_pattern(mesh, face, &chart)) {
            given += chart_of_shape(mesh, face).area;
            drawn += chart.area;
        }
    }
    return drawn > 0 ? sqrt(given / drawn) : 1;
}

static bool build_tree(cloth *c, uint32_t levels, pool *memory)
{
    pool scratch = {0};
    const uint32_t *faces = renamed_faces(&c->mesh, c->joint, &scratch);
    face_chart *charts = POOL_NEW(&scratch, face_chart, c->mesh.face_count);
    for (uint32_t face = 0; charts && levels > 0 && face < c->mesh.face_count; face++)
        charts[face] = cloth_chart(c, face);
    const bool ok = !scratch.failed && bisection_build(&c->tree, faces, charts, c->mesh.face_count,
                                                       c->mesh.particle_count, levels, memory);
    pool_free(&scratch);
    return ok;
}

bool cloth_prepare(cloth *c, const tela_cloth_def *def, const tela_fabric *fabric, pool *memory)
{
    c->face_region = POOL_NEW(memory, uint32_t, c->mesh.face_count);
    const uint32_t stitches = c->stitch_count;
    c->joint = plan_joints(&c->mesh, c->stitches, &c->stitch_count, memory);
    if (memory->failed || !c->joint || !LIST_PUSH(&c->regions, ((cloth_region){*fabric, 1})))
        return false;
    c->flat_at_rest = def->rest == TELA_REST_PATTERN;
    if (c->flat_at_rest) {
        c->pattern_scale =
            def->pattern_scale > 0 ? def->pattern_scale : scale_for_equal_areas(&c->mesh);
    }
    c->budget = def->detail_budget > 0 ? def->detail_budget : UINT32_MAX;
    c->info.particles = c->mesh.particle_count;
    c->info.stitches = c->stitch_count;
    c->info.stitches_left_out = stitches - c->stitch_count;
    cloth_weigh(c);
    return gathers_plan(c, memory) && build_tree(c, def->detail_levels, memory);
}

void cloth_free(cloth *c)
{
    LIST_FREE(&c->regions);
}

void cloth_weigh(cloth *c)
{
    c->info.area = c->info.mass = 0;
    for (uint32_t face = 0; face < c->mesh.face_count; face++) {
        const double area = cloth_chart(c, face).area;
        c->info.area += area;
        c->info.mass += area * region_of(c, face)->fabric.material.density;
    }
}

double cloth_stiffness(const cloth *c, double h, double particles)
{
    double most = 0;
    for (size_t k = 0; k < c->regions.count; k++) {
        const tela_material *m = &c->regions.items[k].fabric.material;
        most = max_d(most, h * (h + m->damping) * max_d(m->stretch[0], m->stretch[1]) / m->density);
    }
    return most * particles / c->info.area;
}

static bool has_corner(const uint32_t *corners, uint32_t particle)
{
    return corners[0] == particle || corners[1] == particle || corners[2] == particle;
}

fold cloth_rest_fold(const cloth *c, uint32_t first, uint32_t second)
{
    const uint32_t *own = c->mesh.face_particles + (size_t)3 * first;
    const uint32_t *other = c->mesh.face_particles + (size_t)3 * second;
    for (int k = 0; k < 3 && first != second && !c->flat_at_rest; k++) {
        const uint32_t a = own[(k + 1) % 3], b = own[(k + 2) % 3];
        if (has_corner(other, a) && has_corner(other, b)) {
            const vec3 *x = c->mesh.positions;
            const vec3 wing = x[other[0] + other[1] + other[2] - a - b];
            return fold_of(vec3_sub(x[b], x[a]), vec3_sub(x[own[k]], x[a]), vec3_sub(wing, x[a]));
        }
    }
    return (fold){1, 0};
}
