// Which surface of a body is inside another part of it, through a run of frames.
#include "sim/collision/device_rays.h"
#include "sim/collision/inside_test.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

enum { FRAMES = 5 };

// Of the second of two unit balls, at the start of each frame. In the third frame it stands.
static const double CENTRES[FRAMES + 1] = {2.5, 1.6, 0.9, 0.9, 1.4, 2.2};

static void add_ball(test_mesh *all, double radius, double x, bool inside_out)
{
    test_mesh ball = sphere_mesh(radius, 12, 24);
    const uint32_t first = (uint32_t)all->positions.count;
    for (size_t k = 0; k < ball.positions.count; k++)
        mesh_add_vertex(all, vec3_add(ball.positions.items[k], xyz(x, 0, 0)));
    for (size_t k = 0; k < ball.triangles.count; k += 3) {
        const uint32_t *f = ball.triangles.items + k;
        mesh_add_face(all, first + f[0], first + f[1 + inside_out], first + f[2 - inside_out]);
    }
    mesh_free(&ball);
}

static test_mesh two_balls(double apart, bool inside_out)
{
    test_mesh both = {0};
    add_ball(&both, 1, 0, inside_out);
    add_ball(&both, 1, apart, inside_out);
    return both;
}

static collider_shape shape_of(const test_mesh *mesh)
{
    return (collider_shape){.kind = TELA_MESH,
                            .vertices = mesh->positions.items,
                            .triangles = mesh->triangles.items,
                            .vertex_count = (uint32_t)mesh->positions.count,
                            .triangle_count = (uint32_t)mesh->triangles.count / 3};
}

// Of the first ball's vertices at the frame's end, but for those that the facets leave in doubt.
static uint32_t count_those_inside(const collider_geometry *o, double apart)
{
    uint32_t count = 0;
    for (uint32_t k = 0; k < o->shape->vertex_count / 2; k++) {
        const double distance = vec3_distance(o->shape->vertices[k], xyz(apart, 0, 0));
        const surface_point s = {.vertices = {k, k, k}, .weight = {1}};
        const bool inside = surface_point_is_inside(o, s, o->widest_gap);
        if (fabs(distance - 1) > 0.03)
            assert_int_equal(inside, distance < 1);
        count += inside;
    }
    return count;
}

static void assert_as_if_new(const collider_geometry *o, const deformation *mesh, pool *memory)
{
    collider_geometry fresh;
    assert_true(collider_build(&fresh, o->shape, memory));
    fresh.widest_gap = o->widest_gap;
    fresh.progress[AT_END] = 1;
    collider_refit(&fresh, mesh, NULL);
    for (uint32_t k = 0; k < o->shape->vertex_count; k++) {
        const surface_point s = {.vertices = {k, k, k}, .weight = {1}};
        assert_int_equal(surface_point_is_inside(o, s, o->widest_gap),
                         surface_point_is_inside(&fresh, s, o->widest_gap));
    }
    for (int end = 0; end <= mesh->deforms; end++) {
        assert_memory_equal(o->insides[end], fresh.insides[end],
                            o->shape->vertex_count * sizeof(uint32_t));
        assert_memory_equal(o->normals[end], fresh.normals[end],
                            o->shape->vertex_count * sizeof(float4));
    }
}

TEST(a_ball_is_found_inside_another_in_each_frame_however_they_are_wound)
{
    for (int inside_out = 0; inside_out < 2; inside_out++) {
        test_mesh shapes[FRAMES + 1];
        for (int k = 0; k <= FRAMES; k++)
            shapes[k] = two_balls(CENTRES[k], inside_out);
        const collider_shape shape = shape_of(shapes);
        pool memory = {0};
        collider_geometry o;
        assert_true(collider_build(&o, &shape, &memory));
        o.widest_gap = 0.001;
        o.progress[AT_END] = 1;
        for (uint32_t k = 0; k < FRAMES; k++) {
            const deformation mesh = {shapes[k].positions.items,
                                      shapes[k + 1].positions.items,
                                      CENTRES[k] != CENTRES[k + 1],
                                      true,
                                      {k, k + 1}};
            collider_refit(&o, &mesh, NULL);
            assert_int_equal(count_those_inside(&o, CENTRES[k + 1]) > 0, CENTRES[k + 1] < 2);
            assert_as_if_new(&o, &mesh, &memory);
        }
        pool_free(&memory);
        for (int k = 0; k <= FRAMES; k++)
            mesh_free(&shapes[k]);
    }
}

// Shells that face out and in by turns, so that a ray must count every face that it meets.
TEST(a_work_group_finds_what_one_thread_does_though_its_queue_overflows)
{
    enum { SHELLS = 40 };
    test_mesh onion = {0};
    for (int k = 0; k < SHELLS; k++)
        add_ball(&onion, SHELLS - k, 0, k % 2);
    const collider_shape shape = shape_of(&onion);
    pool memory = {0};
    collider_geometry o;
    assert_true(collider_build(&o, &shape, &memory));
    rng r = {2};
    uint32_t inside = 0, overflowed = 0;
    for (int k = 0; k < 400; k++) {
        const probe p = {0, rng_vec3(&r, 0.7 * SHELLS), vec3_unit(rng_vec3(&r, 1))};
        ray_queue queue;
        const bool is_inside = group_finds_inside(&o, &p, &queue);
        assert_int_equal(is_inside, point_is_inside(&o, p.point, p.normal));
        inside += is_inside;
        overflowed += queue.count > MAX_PATCHES_MET;
    }
    assert_between(inside, 140, 240);
    assert_between(overflowed, 20, 380);
    pool_free(&memory);
    mesh_free(&onion);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_is_found_inside_another_in_each_frame_however_they_are_wound),
        cmocka_unit_test(a_work_group_finds_what_one_thread_does_though_its_queue_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
