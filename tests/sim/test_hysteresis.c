// Slow cycles of shear and of bending, with the work summed from the forces.
#include "sim/forces/hysteresis.h"
#include "tests/support/rig.h"

enum { STEPS = 500 };

typedef vec3 deformation_rule(vec3 rest, double amount);

// Along the warp of a face whichever way that runs, this is some shear and some stretch.
static vec3 sheared(vec3 p, double amount)
{
    return xyz(p.x + amount * p.z, 0, p.z);
}

static vec3 bent(vec3 p, double amount)
{
    const double along = 0.8 * p.x + 0.6 * p.z;
    return xyz(p.x, amount * along * along, p.z);
}

typedef struct cycle {
    rig *r;
    state s;
    deformation_rule *rule;
    double amount;
} cycle;

static cycle open_cycle(tela_fabric fabric, deformation_rule *rule)
{
    cycle c = {.r = rig_open(irregular_sheet(7, 6, 0), fabric, simd_best(), true), .rule = rule};
    const size_t faces = (size_t)c.r->model.face_count + CHUNK;
    c.s = (state){.x = c.r->x,
                  .stress = c.r->stress,
                  .shear_friction = POOL_NEW(&c.r->memory, float4, faces),
                  .bend_friction = POOL_NEW(&c.r->memory, float4, faces)};
    assert_true(!c.r->memory.failed && hysteresis_attach(&c.r->forces, &c.s));
    hysteresis_start(&c.r->forces);
    return c;
}

// Returns the work done on the cloth.
static double deform_to(cycle *c, double amount)
{
    rig *r = c->r;
    const double step = (amount - c->amount) / STEPS;
    double work = 0;
    for (int k = 0; k < STEPS; k++) {
        const double from = c->amount;
        c->amount += step;
        for (uint32_t i = 0; i < r->count; i++)
            r->x[i] = c->rule(r->model.rest[i], c->amount);
        rig_evaluate(r);
        forces_find_moments(&r->forces);
        hysteresis_slide(&r->forces);
        const vec3 *force = rig_evaluate(r);
        for (uint32_t i = 0; i < r->count; i++)
            work -= vec3_dot(force[i], vec3_sub(r->x[i], c->rule(r->model.rest[i], from)));
    }
    forces_find_moments(&r->forces);
    return work;
}

static void assert_cycles(tela_fabric fabric, deformation_rule *rule, double amount, double within)
{
    skip_if_quick();
    cycle elastic = open_cycle(fabric, rule);
    const double stored = deform_to(&elastic, amount);
    rig_close(elastic.r);
    for (int tenths = 1; tenths <= 5; tenths += 2) {
        fabric.hysteresis = tenths / 10.0;
        cycle c = open_cycle(fabric, rule);
        const double first = deform_to(&c, amount);
        assert_relative(first, stored, within);
        assert_relative(1 + deform_to(&c, 0) / first, fabric.hysteresis, within + 0.04);
        const double second = deform_to(&c, amount);
        assert_relative(1 + deform_to(&c, 0) / second, fabric.hysteresis, within + 0.04);
        rig_close(c.r);
    }
}

TEST(a_cycle_of_shear_loses_its_share_at_any_amplitude)
{
    const tela_fabric linear = {.material = {.density = 0.15, .shear = 50}};
    assert_cycles(linear, sheared, 0.001, 0.01);
    assert_cycles(linear, sheared, 0.1, 0.01);
}

// The anchors follow the faces' curvatures, which four sweeps leave about 1% from their limit.
TEST(a_cycle_of_bending_loses_its_share_at_any_amplitude)
{
    const tela_fabric fabric = {.material = {.density = 0.15, .bend = {2e-5, 1e-5}}};
    assert_cycles(fabric, bent, 0.001, 0.015);
    assert_cycles(fabric, bent, 0.1, 0.015);
}

TEST(the_energy_that_is_reported_is_what_a_small_step_back_returns)
{
    cycle c = open_cycle(
        (tela_fabric){.material = {.density = 0.15, .bend = {2e-5, 1e-5}}, .hysteresis = 0.4},
        bent);
    forces *f = &c.r->forces;
    deform_to(&c, 0.1);
    const double before = forces_bending_energy(f);
    const double work = deform_to(&c, 0.07);
    assert_relative(forces_bending_energy(f) - before, work, 0.01);
    rig_close(c.r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cycle_of_shear_loses_its_share_at_any_amplitude),
        cmocka_unit_test(a_cycle_of_bending_loses_its_share_at_any_amplitude),
        cmocka_unit_test(the_energy_that_is_reported_is_what_a_small_step_back_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
