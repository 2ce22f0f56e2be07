// The attribute table, with rows of its own for vertices, faces and hinges, through random changes
// of topology and through a checkpoint.
#include "sim/api/sim.h"
#include "sim/checkpoint/snapshot.h"
#include "sim/remesh/dlod.h"
#include "tests/support/random.h"
#include "tests/support/stage.h"

typedef struct marks {
    vec3 *place;     // (vertices) where it lies at rest
    double *density; // (faces)
    vec3 *along;     // (hinges) its direction at rest
    double *scratch; // (faces)
    double *later;   // (hinges) stored only from the next version on
    model model;
    pool memory;
} marks;

static const attribute rows[] = {
    {offsetof(marks, place), PER_VERTEX, TYPE_VEC3, 1, blend_vectors, USED_BY_HOST},
    {offsetof(marks, density), PER_FACE, TYPE_REAL, 1, blend_reals, USED_BY_HOST},
    {offsetof(marks, along), PER_HINGE, TYPE_VEC3, 1, blend_vectors, USED_BY_HOST},
    {offsetof(marks, scratch), PER_FACE, TYPE_REAL, 0, NULL, USED_BY_HOST},
    {offsetof(marks, later), PER_HINGE, TYPE_REAL, 2, NULL, USED_BY_HOST},
};
static const attribute_table table = {rows, sizeof rows / sizeof *rows};

static marks blank_marks(const stage *s)
{
    marks m = {0};
    assert_true(model_build(&m.model, &s->sim->scene, &s->sim->world.state));
    assert_true(attributes_allocate(table, &m, &m.model, &m.memory));
    return m;
}

static void marks_free(marks *m)
{
    model_free(&m->model);
    pool_free(&m->memory);
}

static vec3 edge_vector(const model *m, uint32_t edge)
{
    return vec3_sub(m->rest[m->edges.edges[edge].ends[1]], m->rest[m->edges.edges[edge].ends[0]]);
}

static void paint(marks *m, rng *random)
{
    for (uint32_t i = 0; i < m->model.particle_count; i++)
        m->place[i] = m->model.rest[i];
    for (uint32_t face = 0; face < m->model.face_count; face++)
        m->density[face] = m->scratch[face] = rng_between(random, 1, 2);
    for (uint32_t edge = 0; edge < m->model.edges.edge_count; edge++) {
        const vec3 along = vec3_unit(edge_vector(&m->model, edge));
        m->along[edge] = vec3_scale(vec3_dot(along, xyz(1, 0, PI)) < 0 ? -1 : 1, along);
        m->later[edge] = 1;
    }
}

static double face_integral(const marks *m)
{
    double sum = 0;
    for (uint32_t face = 0; face < m->model.face_count; face++)
        sum += m->density[face] * m->model.charts[face].area;
    return sum;
}

// Of the hinges that have a value. Each must still lie along it.
static double painted_length(const marks *m)
{
    double sum = 0;
    for (uint32_t edge = 0; edge < m->model.edges.edge_count; edge++) {
        const vec3 e = edge_vector(&m->model, edge);
        assert_vec3_near(vec3_cross(e, m->along[edge]), xyz(0, 0, 0), 1e-14);
        sum += fabs(vec3_dot(e, m->along[edge]));
    }
    return sum;
}

// Splits each face with the given chance, and merges the rest once that is due.
static marks remesh(stage *s, marks *before, rng *random, double chance)
{
    float *ratio = POOL_NEW(&before->memory, float, before->model.face_count);
    uint32_t *numbers = POOL_NEW(&before->memory, uint32_t, before->model.particle_count);
    assert_true(ratio && numbers);
    for (uint32_t face = 0; face < before->model.face_count; face++)
        ratio[face] = rng_between(random, 0, 1) < chance ? (float)rng_between(random, 1, 3) : 0;
    assert_ok(s->sim, dlod_follow(&s->sim->world, ratio));

    marks after = blank_marks(s);
    for (uint32_t i = 0; i < before->model.particle_count; i++)
        numbers[i] = range_particle(&after.model.cloths[before->model.particle_cloth[i]],
                                    before->model.particle_node[i]);
    assert_true(attributes_transfer(table, before, &before->model, &after, &after.model, numbers));
    marks_free(before);
    return after;
}

static stage two_sheets(void)
{
    tela_settings settings = weightless();
    settings.self_contact = false;
    stage s = stage_open(settings);
    for (uint32_t k = 0; k < 2; k++) {
        tela_cloth_def def = cotton_at(xyz(0, k, 0));
        def.detail_levels = 2 + k;
        add_cloth(&s, grid_mesh(1, 0.7, 4 + k, 4), def);
    }
    advance(&s, 0);
    return s;
}

// The faces are painted anew each time, so that the halves of one that merges differ.
TEST(splits_and_merges_carry_every_domain)
{
    rng random = {7};
    stage s = two_sheets();
    marks m = blank_marks(&s);
    paint(&m, &random);
    const double length = painted_length(&m);
    uint32_t rises = 0, falls = 0;
    for (int round = 0; round < 36; round++) {
        for (uint32_t face = 0; face < m.model.face_count; face++)
            m.density[face] = m.scratch[face] = rng_between(&random, 1, 2);
        const double integral = face_integral(&m);
        const uint32_t count = m.model.particle_count;
        m = remesh(&s, &m, &random, round % 9 < 2 ? 0.15 : 0.003);
        rises += m.model.particle_count > count;
        falls += m.model.particle_count < count;

        for (uint32_t i = 0; i < m.model.particle_count; i++)
            assert_vec3_near(m.place[i], m.model.rest[i], 1e-14);
        assert_relative(face_integral(&m), integral, 1e-13);
        assert_relative(painted_length(&m), length, 1e-13);
        assert_true(m.scratch[0] == 0);
    }
    assert_true(rises > 5 && falls > 5);
    marks_free(&m);
    stage_close(&s);
}

TEST(a_checkpoint_holds_the_rows_of_its_version)
{
    rng random = {8};
    stage s = two_sheets();
    marks m = blank_marks(&s);
    m = remesh(&s, &m, &random, 0.3);
    paint(&m, &random);
    for (uint32_t version = 1; version <= 2; version++) {
        byte_list bytes = {0};
        codec out = {.written = &bytes, .version = version};
        code_attributes(&out, table, &m, &s.sim->scene, &m.model, true);
        marks read = blank_marks(&s);
        codec in = {.unread = bytes.items, .left = bytes.count, .version = version};
        code_attributes(&in, table, &read, &s.sim->scene, &read.model, true);

        assert_true(codec_ok(&out) && codec_ok(&in) && in.left == 0);
        assert_memory_equal(read.place, m.place, m.model.particle_count * sizeof *m.place);
        assert_memory_equal(read.density, m.density, m.model.face_count * sizeof *m.density);
        assert_memory_equal(read.along, m.along, m.model.edges.edge_count * sizeof *m.along);
        assert_true(read.scratch[0] == 0 && read.later[0] == (version == 2));
        marks_free(&read);
        LIST_FREE(&bytes);
    }
    marks_free(&m);
    stage_close(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_and_merges_carry_every_domain),
        cmocka_unit_test(a_checkpoint_holds_the_rows_of_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
