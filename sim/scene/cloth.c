#include "sim/scene/cloth.h"

#include "sim/scene/gathers.h"

// UVs whose area is less than this part of their squared size are no pattern to cut a face by.
#define THINNEST_PATTERN 1e-3

// Of the mesh's spacing. It is added in quadrature to each side of a wrapped face, since a thin one
// may have shrunk to nothing.
#define SHORTEST_WRAPPED_SIDE 0.1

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

vec3 cloth_side(const cloth *c, uint32_t side)
{
    const clean_mesh *mesh = &c->mesh;
    const uint32_t corners[2] = {side_start(side), side_end(side)};
    const bool has_uvs = c->flat_at_rest && mesh->face_uvs[corners[0]] != TELA_NO_UV &&
                         mesh->face_uvs[corners[1]] != TELA_NO_UV;
    vec3 ends[2];
    for (int k = 0; k < 2; k++) {
        const double *uv = has_uvs ? mesh->uvs + (size_t)2 * mesh->face_uvs[corners[k]] : NULL;
        ends[k] = uv ? vec3_scale(c->pattern_scale, (vec3){uv[0], uv[1], 0})
                     : mesh->positions[mesh->face_particles[corners[k]]];
    }
    return vec3_sub(ends[1], ends[0]);
}

face_chart cloth_shrunk(const cloth *c, uint32_t face, face_chart part, double time,
                        double gathered)
{
    const double scale = region_scale(region_of(c, face), time);
    part = scale == 1 ? part : chart_scaled(part, scale);
    if (!c->gathers)
        return part;
    const sym2 g = c->gathers[face];
    return chart_stretched(
        part, (sym2){1 + gathered * (g.uu - 1), gathered * g.uv, 1 + gathered * (g.vv - 1)});
}

face_chart cloth_ungrown(const cloth *c, uint32_t face, face_chart part, double grown)
{
    const face_chart whole = cloth_shrunk(c, face, cloth_chart(c, face), 0, 1);
    vec3 u = {0, 0, 0}, v = {0, 0, 0};
    for (size_t k = 0; k < 3; k++) {
        const vec3 x = c->start[c->mesh.face_particles[(size_t)3 * face + k]];
        u = vec3_mad(u, whole.du[k], x);
        v = vec3_mad(v, whole.dv[k], x);
    }
    sym2 metric = {vec3_dot(u, u), vec3_dot(u, v), vec3_dot(v, v)};
    const double least = SHORTEST_WRAPPED_SIDE * cloth_spacing(c);
    for (size_t k = 0; k < 3; k++) {
        metric.uu += least * least / 2 * whole.du[k] * whole.du[k];
        metric.uv += least * least / 2 * whole.du[k] * whole.dv[k];
        metric.vv += least * least / 2 * whole.dv[k] * whole.dv[k];
    }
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

void cloth_set_rest(cloth *c, const tela_cloth_def *def)
{
    c->flat_at_rest = def->rest == TELA_REST_PATTERN;
    if (c->flat_at_rest) {
        c->pattern_scale =
            def->pattern_scale > 0 ? def->pattern_scale : scale_for_equal_areas(&c->mesh);
    }
}

// A pair that the repair has joined already needs no stitch, and a vertex in no face can take none.
static bool list_stitches(cloth *c, pool *memory)
{
    c->stitches = POOL_NEW(memory, stitch, c->sewn_count);
    for (size_t k = 0; c->stitches && k < c->sewn_count; k++) {
        const uint32_t a = c->mesh.vertex_particle[c->sewn_vertices[2 * k]];
        const uint32_t b = c->mesh.vertex_particle[c->sewn_vertices[2 * k + 1]];
        if (a != b && a != NO_PARTICLE && b != NO_PARTICLE)
            c->stitches[c->stitch_count++] = (stitch){.ends = {a, b}};
    }
    return c->stitches != NULL;
}

static void set_gaps(cloth *c, const vec3 *x)
{
    for (stitch *s = c->stitches; s < c->stitches + c->stitch_count; s++)
        s->gap = mat3_apply(c->placed.rotation, vec3_sub(x[s->ends[0]], x[s->ends[1]]));
}

void cloth_measure_gaps(cloth *c)
{
    set_gaps(c, cloth_start(c));
}

bool cloth_needs_sewing(const cloth *c)
{
    const double thickness = c->regions.items[0].fabric.material.thickness;
    bool is_open = false;
    for (const stitch *s = c->stitches; s < c->stitches + c->stitch_count; s++)
        is_open |= !c->is_given_start || vec3_length(s->gap) > 2 * thickness;
    return is_open || (c->creases && !c->is_given_start);
}

bool cloth_prepare(cloth *c, const tela_cloth_def *def, const tela_fabric *fabric, pool *memory)
{
    if (!list_stitches(c, memory))
        return false;
    set_gaps(c, c->mesh.positions); // so that the joints do not depend on the start
    c->face_region = POOL_NEW(memory, uint32_t, c->mesh.face_count);
    const uint32_t stitches = c->stitch_count;
    c->joint = plan_joints(&c->mesh, c->stitches, &c->stitch_count, memory);
    if (memory->failed || !c->joint ||
        !LIST_PUSH(&c->regions, ((cloth_region){*fabric, def->shrink, .shrink_share = 1})))
        return false;
    cloth_measure_gaps(c);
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
