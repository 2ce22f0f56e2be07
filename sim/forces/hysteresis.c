// In bending the two springs are one, of their summed stiffness, whose rest curvature lies between
// 0 and the anchor. Curvatures are the uu, vv and uv of a face's shape operator; see bending.c.
#include "sim/forces/hysteresis.h"

#include "sim/forces/build.h"
#include "sim/forces/membrane.h"

typedef struct friction_job {
    forces *f;
    state *s;
} friction_job;

// A face as the forces have it.
typedef struct bent_face {
    const tela_fabric *fabric;
    face_chart chart;
    size_t turns[3]; // their places
    double signs[3];
} bent_face;

static bent_face bent_face_at(const forces *f, uint32_t face)
{
    bent_face b = {.fabric = face_fabric(f->model, face), .chart = f->model->charts[face]};
    for (size_t k = 0; k < 3; k++) {
        b.turns[k] = element_field(face, SIDES, k);
        b.signs[k] = turn_sign(f, 3 * face + (uint32_t)k);
    }
    return b;
}

// Beyond the rest curvature.
static vec3 elastic_curvature(const forces *f, const bent_face *b)
{
    vec3 sum = {0, 0, 0};
    for (uint32_t k = 0; k < 3; k++) {
        const double du = b->chart.du[k], dv = b->chart.dv[k];
        const double turn = b->signs[k] * real_get(f->turns, b->turns[k]);
        sum = vec3_mad(sum, turn / chart_slope(&b->chart, k), (vec3){du * du, dv * dv, du * dv});
    }
    return sum;
}

// The form of which the energy per area is half.
static double bending_product(const tela_fabric *fabric, vec3 a, vec3 b)
{
    const double *bend = fabric->material.bend;
    return bend[0] * a.x * b.x + bend[1] * a.y * b.y + 2 * sqrt(bend[0] * bend[1]) * a.z * b.z;
}

static vec3 anchor_of(float4 friction)
{
    return (vec3){friction[0], friction[1], friction[2]};
}

static vec3 rest_curvature(const tela_fabric *fabric, float4 friction)
{
    const double spring = friction_share(fabric);
    return vec3_scale(spring / (elastic_share(fabric) + spring), anchor_of(friction));
}

// Between the directions of sides i and j, only the turn at side k adds to the shape operator.
static void set_rest_turns(const forces *f, const bent_face *b, vec3 rest)
{
    const double *du = b->chart.du, *dv = b->chart.dv;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
        const double between = rest.x * dv[i] * dv[j] + rest.y * du[i] * du[j] -
                               rest.z * (du[i] * dv[j] + dv[i] * du[j]);
        const double unit = (du[k] * dv[i] - dv[k] * du[i]) * (du[k] * dv[j] - dv[k] * du[j]);
        real_set(f->rest_turns, b->turns[k],
                 b->signs[k] * between * chart_slope(&b->chart, k) / unit);
    }
}

// The peak is kept as the root of the product, and the anchor returns along the radius.
static float4 slide_bending(const forces *f, const bent_face *b, float4 friction)
{
    const vec3 now = vec3_add(elastic_curvature(f, b), rest_curvature(b->fabric, friction));
    const double peak = max_d(friction[3], sqrt(bending_product(b->fabric, now, now)));
    const vec3 pull = vec3_sub(now, anchor_of(friction));
    const double reach = FRICTION_SPRING * sqrt(bending_product(b->fabric, pull, pull));
    if (reach > peak)
        friction = to_float4(vec3_mad(now, -peak / reach, pull));
    friction[3] = (float)peak;
    return friction;
}

// The spring follows the secant stiffness 2 U / peak^2, so the share lost holds as shear stiffens.
// Shear within the slack is not the cloth's, and has no friction.
static float4 slide_shear(const friction_job *j, uint32_t face, const tela_fabric *fabric)
{
    const float4 friction = j->s->shear_friction[face];
    const face_stretch w = membrane_stretch(j->f->model, face, j->s->x);
    const double shear = vec3_dot(w.warp, w.weft);
    const double peak = max_d(friction[2], fabs(shear_past_slack(shear, j->s->stress[face][3])));
    const shear_law law = fabric_shear_law(fabric);
    const double secant = law.stiffness * (1 + 2 * law.sextic * peak * peak * peak * peak);
    const double reach = peak / FRICTION_SPRING;
    return to_float4((vec3){friction_share(fabric) * secant,
                            clamp(friction[1], shear - reach, shear + reach), peak});
}

static void slide_faces(void *context, uint32_t chunk)
{
    const friction_job *j = context;
    FOR_SPAN (face, span_of(chunk, CHUNK, j->f->model->face_count)) {
        const bent_face b = bent_face_at(j->f, face);
        float4 *friction = &j->s->bend_friction[face];
        *friction = slide_bending(j->f, &b, *friction);
        set_rest_turns(j->f, &b, rest_curvature(b.fabric, *friction));
        j->s->shear_friction[face] = slide_shear(j, face, b.fabric);
    }
}

void hysteresis_slide(forces *f, state *s)
{
    team_for(f->threads, groups_of(CHUNK, f->model->face_count), slide_faces,
             &(friction_job){f, s});
}

bool hysteresis_attach(forces *f, state *s)
{
    f->shear_friction = s->shear_friction;
    f->rest_turns = new_reals(f, whole_chunks(f->faces.count) * SIDES);
    for (uint32_t face = 0; f->rest_turns.data && face < f->model->face_count; face++) {
        const bent_face b = bent_face_at(f, face);
        set_rest_turns(f, &b, rest_curvature(b.fabric, s->bend_friction[face]));
    }
    return f->rest_turns.data;
}

// What the two springs hold against each other.
double hysteresis_bending_energy(const forces *f, const state *s)
{
    double twice = 0;
    for (uint32_t face = 0; face < f->model->face_count; face++) {
        const tela_fabric *fabric = face_fabric(f->model, face);
        const float4 friction = s->bend_friction[face];
        twice += f->model->charts[face].area * elastic_share(fabric) *
                 bending_product(fabric, rest_curvature(fabric, friction), anchor_of(friction));
    }
    return twice / 2;
}
