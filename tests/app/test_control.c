// Keys on values, pins with weights, maps, lift and turbulence, each against a closed form.
#include "sim/forces/eddies.h"
#include "tests/app/loading.h"
#include "tests/app/quads.h"

#define GRAVITY 9.81
#define VACUUM "air.density=0"
#define WEIGHTLESS "gravity=[0, 0, 0]"
#define SET(...) ((const char *[]){__VA_ARGS__, NULL})

typedef struct shot {
    scene_desc scene;
    tela_sim *sim;
    tela_frame_stats stats;
} shot;

// A level sheet of 5 by 5, 0.4 m across, at 20 frames a second.
static shot shoot(const char *const *assignments)
{
    shot s = {.scene = load("time: {fps: 20}\nsolver: {backend: openmp}\n"
                            "cloths: [{grid: {size: 0.4, particles: 5}}]\n",
                            assignments)};
    s.sim = start(&s.scene);
    return s;
}

static void play(shot *s, uint32_t frames)
{
    while (frames-- > 0)
        s->stats = advance_scene(&s->scene, s->sim);
}

static vec3 at(const shot *s, size_t vertex)
{
    return vec3_load(cloth_now(s->sim, 0).positions + 3 * vertex);
}

static void discard(shot *s)
{
    tela_destroy(s->sim);
    scene_free(&s->scene);
}

// ---- Keys --------------------------------------------------------------------------------------

// An acceleration that rises to a in 1 s moves by a / 6, or along a smoothstep by 0.15 a.
TEST(gravity_and_pressure_follow_their_keys)
{
    const char *const keyed[] = {
        "gravity={keys: [{time: 0, value: [0, 0, 0]}, {time: 1, value: [0, 6, 0]}]}",
        "gravity={keys: [{time: 0, value: [0, 0, 0]}, {time: 1, value: [0, 6, 0], ease: smooth}]}",
        "cloths.0.pressure={keys: [{time: 0, value: 0}, {time: 1, value: 0.9}]}"};
    for (size_t k = 0; k < COUNT_OF(keyed); k++) {
        shot s = shoot(SET(VACUUM, WEIGHTLESS, keyed[k]));
        play(&s, 20);
        assert_relative(at(&s, 12).y, k == 1 ? 0.9 : 1, 0.005);
        discard(&s);
    }
}

TEST(wind_waits_for_its_key_and_then_carries_the_cloth)
{
    shot s = shoot(SET(WEIGHTLESS, "air.wind={keys: [{time: 0.5, value: [0, 0, 0]}, "
                                   "{time: 0.501, value: [0, 2, 0]}]}"));
    play(&s, 10);
    assert_vec3_near(at(&s, 12), xyz(0, 0, 0), 1e-9);
    play(&s, 20);
    const double c = 1.2 / (2 * 0.15); // dv/dt = c (2 - v)^2
    assert_relative(at(&s, 12).y, 2 - log(1 + 2 * c) / c, 0.01);
    discard(&s);
}

TEST(friction_lets_go_at_its_key)
{
    shot s = shoot(SET(VACUUM, "gravity=[3, -9, 0]", "cloths.0.translate=[0, 0.001, 0]",
                       "colliders=[{plane: {}, friction: {keys: [{time: 0.5, value: 1}]}}]",
                       "colliders.0.friction.keys.1={time: 0.501, value: 0.1}"));
    play(&s, 10);
    assert_near(at(&s, 12).x, 0, 1e-4);
    play(&s, 20);
    assert_relative(at(&s, 12).x, (3 - 0.1 * 9) / 2, 0.02);
    discard(&s);
}

TEST(shrink_follows_its_keys_and_its_map)
{
    save_text("half.txt", "0.5\n0.5\n0.5\n0.5\n");
    const char *const keys = "cloths.0.shrink={keys: [{time: 0, value: 0}, {time: 2, value: 0.4}]}";
    const char *const cases[][2] = {{keys, NULL},
                                    {keys, "cloths.0.regions=[{vertices: [0, 1, 2, 3]}]"},
                                    {keys, "cloths.0.maps.shrink=half.txt"},
                                    {"cloths.0.maps.shrink=[0.1, 0.1, 0.1, 0.1]", NULL}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        shot s = shoot(SET(WEIGHTLESS, "cloths.0.grid.particles=2", cases[k][0], cases[k][1]));
        play(&s, 20);
        assert_relative(vec3_distance(at(&s, 0), at(&s, 1)), 0.4 * (k < 2 ? 0.8 : 0.9), 0.005);
        discard(&s);
    }
}

TEST(a_pin_and_a_collider_ease_into_a_key)
{
#define EASED "keys: [{time: 0}, {time: 1, translate: [1, 0, 0], ease: smooth}]"
    shot s = shoot(SET("cloths.0.pins=[{vertices: [12], " EASED "}]",
                       "colliders=[{sphere: {center: [0, 9, 0], radius: 1}, " EASED "}]"));
    play(&s, 5);
    double matrix[12];
    assert_int_equal(tela_get_collider_transform(s.sim, 0, matrix), TELA_OK);
    assert_near(matrix[3], 5.0 / 32, 1e-9);
    assert_near(at(&s, 12).x, 5.0 / 32, 1e-9);
    discard(&s);
}

// ---- Pins --------------------------------------------------------------------------------------

static void save_weights(double weight, uint32_t count)
{
    FILE *out = fopen("w.txt", "w");
    assert_non_null(out);
    while (count-- > 0)
        fprintf(out, "%g\r\n", weight);
    assert_int_equal(fclose(out), 0);
}

TEST(a_weight_means_the_same_sag_on_any_mesh)
{
    const uint32_t sides[] = {3, 17};
    const double weights[] = {0.5, 0.2};
    for (size_t k = 0; k < 4; k++) {
        const uint32_t side = sides[k % 2];
        const double w = weights[k / 2];
        save_weights(w, side * side);
        shot s = shoot(SET(say("cloths.0.grid.particles=%u", side).text,
                           "cloths.0.pins=[{weights: w.txt}]", "cloths.0.material.damping=0.05"));
        play(&s, 40);
        assert_relative(at(&s, side * side / 2).y, -0.01 * (1 - w) / w, 0.005);
        discard(&s);
    }
}

// The ball lifts the middle, so that detail comes. The corner's springs bear only their own weight.
TEST(and_under_detail)
{
    save_weights(0.5, 81);
    shot s = shoot(SET("cloths.0.grid.particles=9", "cloths.0.pins=[{weights: w.txt}]",
                       "cloths.0.detail.levels=2", "cloths.0.material=jersey",
                       "colliders=[{sphere: {center: [0, -0.052, 0], radius: 0.05}}]"));
    play(&s, 60);
    assert_above(s.stats.particles, 100);
    assert_relative(at(&s, 0).y, -0.01, 0.05);
    discard(&s);
}

// The copy is in the cloth's own units. It rises by 0.4 m in a second.
TEST(a_pin_follows_its_copy_and_keeps_within_its_distance)
{
    float points[2][4][3];
    for (int k = 0; k < 8; k++)
        memcpy(points[k / 4][k % 4],
               (float[]){k % 2 ? 0.2F : -0.2F, k < 4 ? 0 : 0.2F, k % 4 < 2 ? -0.2F : 0.2F}, 12);
    save_pc2("copy.pc2", (pc2_header){.vertex_count = 4, .sample_count = 2, .step = 1}, **points);
    shot s = shoot(SET("cloths.0.grid.particles=2", "cloths.0.scale=2",
                       "cloths.0.pins=[{weights: [1, 1, 0, 0], follow: copy.pc2, cache_fps: 1, "
                       "max_distance: 0.05}]"));
    for (int frame = 1; frame <= 40; frame++) {
        play(&s, 1);
        const double height = 0.4 * fmin(frame / 20.0, 1);
        assert_vec3_near(at(&s, 0), xyz(-0.4, height, -0.4), 1e-6);
        assert_vec3_near(at(&s, 3), xyz(0.4, height, 0.4), 0.051);
    }
    assert_near(vec3_distance(at(&s, 3), xyz(0.4, 0.4, 0.4)), 0.05, 5e-4);
    discard(&s);
}

TEST(the_distance_holds_when_the_copy_jerks)
{
    shot s =
        shoot(SET(VACUUM, "cloths.0.grid.particles=2",
                  "cloths.0.pins=[{weights: [0, 0, 0, 0], max_distance: 0.01, keys: [{time: 0.2}, "
                  "{time: 0.25, translate: [0, 0.5, 0]}, {time: 0.3}]}]"));
    for (int frame = 1; frame <= 10; frame++) {
        play(&s, 1);
        assert_vec3_near(at(&s, 0), xyz(-0.2, frame == 5 ? 0.5 : 0, -0.2), 0.0115);
    }
    discard(&s);
}

TEST(a_pin_that_starts_late_catches_the_cloth_where_it_is)
{
    const char *const pins[] = {
        "cloths.0.pins=[{box: {min: [-1, -1, -1], max: [1, 1, 1]}, start: 0.2, "
        "keys: [{time: 0}, {time: 0.2, translate: [5, 0, 0]}, {time: 1.2, translate: [6, 0, 0]}]}]",
        "cloths.0.pins=[{box: {min: [-1, -1, -1], max: [1, 1, 1]}, start: 0.2, attach: hand}]"};
    for (size_t k = 0; k < COUNT_OF(pins); k++) {
        shot s = shoot(SET(VACUUM, pins[k],
                           "colliders=[{name: hand, sphere: {center: [0, 3, 0], radius: 1}, "
                           "keys: [{time: 0}, {time: 2, translate: [2, 0, 0]}]}]"));
        play(&s, 14);
        assert_vec3_near(at(&s, 12), xyz(0.5, -GRAVITY * 0.2 * 0.2 / 2, 0), 1e-3);
        discard(&s);
    }
}

// ---- Cuts --------------------------------------------------------------------------------------

#define STEADY "keys: [{time: 0}, {time: 1, translate: [0.2, 0, 0]}]"
#define JUMPING                                                                                    \
    "pivot: [0, 0, 0], keys: [{time: 0}, {time: 0.45, translate: [0.09, 0, 0]}, "                  \
    "{time: 0.5, translate: [0, 0, 99.9], rotate: [0, 90, 0]}, "                                   \
    "{time: 1, translate: [0, 0, 99.8], rotate: [0, 90, 0]}]"

// A sheet sways from a pin, or lies on a table, that moves along X. That turns to -Z, 100 m away.
TEST(a_cut_changes_nothing_but_the_place)
{
    float points[21][4][3];
    for (int k = 0; k < 21 * 4; k++) {
        const int frame = k / 4;
        const float x = (k % 2 ? 1.0F : -1.0F) + 0.01F * (float)frame, z = k % 4 < 2 ? -1 : 1;
        memcpy(points[frame][k % 4],
               frame < 10 ? (float[]){x, -0.002F, z} : (float[]){z, -0.002F, 100 - x}, 12);
    }
    save_pc2("table.pc2", (pc2_header){.vertex_count = 4, .sample_count = 21, .step = 1}, **points);
    save_text("table.obj",
              "v -1 -0.002 -1\nv 1 -0.002 -1\nv -1 -0.002 1\nv 1 -0.002 1\nf 1 3 4 2\n");
#define BOX "colliders=[{box: {center: [0, -0.051, 0], size: [0.3, 0.1, 1]}, "
    const char *const cases[][2] = {{"cloths.0.pins=[{vertices: [0, 4], " STEADY "}]",
                                     "cloths.0.pins=[{vertices: [0, 4], " JUMPING "}]"},
                                    {BOX STEADY "}]", BOX JUMPING "}]"},
                                    {"colliders=[{mesh: table.obj, " STEADY "}]",
                                     "colliders=[{mesh: table.obj, cache: table.pc2}]"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        shot plain = shoot(SET(cases[k][0])), cut = shoot(SET(cases[k][1], "time.cuts=[0.5]"));
        play(&plain, 14);
        play(&cut, 14);
        for (size_t i = 0; i < 25; i++) {
            const vec3 x = at(&plain, i);
            assert_vec3_near(at(&cut, i), xyz(x.z, x.y, 100 - x.x), 1e-3);
        }
        discard(&plain);
        discard(&cut);
    }
}

TEST(cloth_that_is_far_from_what_jumps_stays)
{
    shot s = shoot(SET(WEIGHTLESS, "time.cuts=[0.5]",
                       "colliders=[{sphere: {center: [0, 1, 0], radius: 0.5}, " JUMPING "}]"));
    play(&s, 12);
    assert_vec3_near(at(&s, 12), xyz(0, 0, 0), 1e-9);
    discard(&s);
}

TEST(a_turntable_keeps_its_spin_through_a_cut)
{
#define TABLE "colliders=[{box: {center: [0, -0.051, 0], size: [1, 0.1, 1]}, pivot: [0, 0, 0], "
    shot plain = shoot(SET(TABLE "keys: [{time: 0}, {time: 1, rotate: [0, 60, 0]}]}]"));
    shot cut = shoot(SET("time.cuts=[0.25, 0.5]",
                         TABLE "keys: [{time: 0}, {time: 0.45, rotate: [0, 27, 0]}, "
                               "{time: 0.5, rotate: [0, 30, 0], translate: [50, 0, 0]}, "
                               "{time: 1, rotate: [0, 60, 0], translate: [50, 0, 0]}]}]"));
    for (int frame = 1; frame <= 14; frame++) {
        play(&plain, 1);
        play(&cut, 1);
        assert_vec3_near(at(&cut, 0), vec3_add(at(&plain, 0), xyz(frame < 10 ? 0 : 50, 0, 0)),
                         frame < 10 ? 1e-12 : 1e-4);
    }
    discard(&plain);
    discard(&cut);
}

TEST(cloth_that_lies_on_cloth_that_jumps_comes_along)
{
    shot s = shoot(SET("time.cuts=[0.5]",
                       "cloths.0.pins=[{vertices: [0, 4, 20, 24], "
                       "keys: [{time: 0.45}, {time: 0.5, translate: [10, 0, 0]}]}]",
                       "cloths.1={grid: {size: 0.1, particles: 3}, translate: [0, 0.01, 0]}"));
    play(&s, 14);
    assert_vec3_near(vec3_load(cloth_now(s.sim, 1).positions + 12), at(&s, 12), 0.02);
    assert_near(at(&s, 12).x, 10, 0.01);
    discard(&s);
}

// ---- Maps --------------------------------------------------------------------------------------

TEST(a_map_scales_its_property_by_the_mean_of_each_face)
{
    shot s = shoot(SET("cloths.0.grid.particles=2", "cloths.0.maps.density=[1, 4, 1, 1]"));
    tela_cloth_info info = TELA_SIZED(info);
    assert_int_equal(tela_get_cloth_info(s.sim, 0, &info), TELA_OK);
    assert_relative(info.mass, 0.15 * 0.08 * (2 + 1), 1e-9);
    discard(&s);

    save_weights(8, 25);
    const char *const clamp = "cloths.0.pins=[{box: {min: [-1, -1, -1], max: [-0.05, 1, 1]}}]";
    shot mapped = shoot(SET(clamp, "cloths.0.material.bend=1e-3", "cloths.0.maps.bend=w.txt"));
    shot plain = shoot(SET(clamp, "cloths.0.material.bend=8e-3"));
    play(&mapped, 10);
    play(&plain, 10);
    assert_below(at(&plain, 14).y, -0.02);
    assert_vec3_near(at(&mapped, 14), at(&plain, 14), 1e-6);
    discard(&mapped);
    discard(&plain);
}

TEST(a_cloth_tears_where_its_map_weakens_it)
{
    const double weights[] = {1, 1e-3};
    for (size_t k = 0; k < COUNT_OF(weights); k++) {
        save_weights(weights[k], 25);
        shot s = shoot(SET("cloths.0.material.tear=100", "cloths.0.maps.tear=w.txt",
                           "cloths.0.pins=[{box: {min: [-1, -1, -1], max: [-0.19, 1, 1]}}]"));
        play(&s, 10);
        assert_int_equal(s.stats.particles > 25, k == 1);
        discard(&s);
    }
}

TEST(cloth_falls_through_what_a_collider_ignores)
{
    save_text("m.obj", "v -1 -0.1 -1\nv -1 -0.1 2\nv 2 -0.1 -1\nv -1 -0.3 -1\nv -1 -0.3 2\n"
                       "v 2 -0.3 -1\ng hand\nf 1 2 3\ng lap\nf 4 5 6\n");
    shot s = shoot(SET("colliders=[{mesh: m.obj, ignore: [hand]}]"));
    play(&s, 20);
    assert_near(at(&s, 12).y, -0.299, 5e-4);
    assert_int_equal(s.stats.crossings, 0);
    tela_collider_view view = TELA_SIZED(view);
    assert_int_equal(tela_read_collider(s.sim, 0, &view), TELA_OK);
    assert_int_equal(view.mesh.triangle_count, 2);
    discard(&s);
}

// ---- Air ---------------------------------------------------------------------------------------

// The plate is so heavy that it hardly gains speed.
TEST(lift_gives_a_plate_its_normal_force)
{
    const double angles[] = {2, 10, 90};
    for (size_t k = 0; k < COUNT_OF(angles); k++) {
        const double c = cos(radians(angles[k])), n = sin(radians(angles[k]));
        shot s = shoot(SET(WEIGHTLESS, "air.lift=1", "cloths.0.material.density=450",
                           say("air.wind=[%.9g, %.9g, 0]", 30 * c, 30 * n).text));
        play(&s, 2);
        const double pressure = 2 * at(&s, 12).y / (0.1 * 0.1) * 450;
        assert_relative(pressure / (1.2 * 30 * 30 / 2), n * n + 1.48 * n * c, 0.01);
        discard(&s);
    }
}

TEST(eddies_have_their_speed_and_no_divergence_and_drift)
{
    const eddy_field field = eddies_make(2, 0.5, xyz(0, 0, 0)),
                     later = eddies_make(2, 0.5, xyz(3, 0, 1));
    double squares = 0;
    for (int k = 0; k < 4000; k++) {
        const vec3 x = {0.377 * k, fmod(0.911 * k, 17), fmod(1.733 * k, 23)},
                   v = eddies_at(&field, x);
        squares += vec3_dot(v, v) / 4000;
        assert_vec3_near(eddies_at(&later, vec3_add(x, xyz(3, 0, 1))), v, 1e-6);
        const double outflow = eddies_at(&field, vec3_add(x, xyz(1e-6, 0, 0))).x +
                               eddies_at(&field, vec3_add(x, xyz(0, 1e-6, 0))).y +
                               eddies_at(&field, vec3_add(x, xyz(0, 0, 1e-6))).z;
        assert_near((outflow - v.x - v.y - v.z) / 1e-6, 0, 0.01);
    }
    assert_relative(sqrt(squares), 2, 0.03);
}

// ---- All of them -------------------------------------------------------------------------------

// The wind is along the sheet, so only its eddies can bend that.
TEST(a_directed_shot_is_restored_to_the_same_bytes)
{
    save_weights(0.1, 25);
    const char *const *const all = SET(
        WEIGHTLESS,
        "air={lift: 1, turbulence: {strength: 0.3}, wind: {keys: [{time: 0, value: "
        "[1, 0, 0]}, {time: 1, value: [6, 0, 0], ease: smooth}]}}",
        "cloths.0.shrink={keys: [{time: 0.1, value: 0}, {time: 1, value: 0.1}]}",
        "cloths.0.detail.levels=1", "time.cuts=[0.4]",
        "cloths.0.pins=[{weights: w.txt, max_distance: 0.03}, {vertices: [0], start: 0.45, " EASED
        "}]");
    shot s[2] = {shoot(all), shoot(all)};
    tela_checkpoint saved[2] = {TELA_SIZED(saved[0]), TELA_SIZED(saved[1])};
    play(&s[0], 7);
    assert_above(fabs(at(&s[0], 4).y - at(&s[0], 20).y), 1e-4);
    assert_int_equal(tela_save(s[0].sim, &saved[0]), TELA_OK);
    assert_int_equal(tela_restore(s[1].sim, saved[0].bytes, saved[0].byte_count), TELA_OK);
    for (int k = 0; k < 2; k++) {
        play(&s[k], 3);
        assert_int_equal(tela_save(s[k].sim, &saved[k]), TELA_OK);
    }
    assert_int_equal(saved[0].byte_count, saved[1].byte_count);
    assert_memory_equal(saved[0].bytes, saved[1].bytes, saved[0].byte_count);
    discard(&s[0]);
    discard(&s[1]);
}

TEST(bad_keys_weights_and_maps_are_refused)
{
    save_text("comma.txt", "1\n0,5\n");
    save_text("large.txt", "1\n1\n255\n0\n");
    const char *const cases[][2] = {
        {"gravity={keys: []}", "'keys' is empty"},
        {"gravity={keys: [{time: 0, value: 1}]}", "'value'"},
        {"air.wind={keys: [{time: 1, value: [0, 0, 0]}, {time: 1, value: [0, 0, 0]}]}",
         "increasing times"},
        {"cloths.0.pressure={keys: [{value: 1, ease: smoth}]}", "did you mean 'smooth'?"},
        {"cloths.0.shrink={keys: [{value: 1}]}", "a share below 1"},
        {"cloths.0.pins=[{weights: [1, 0]}]", "has 2 values, but the cloth has 4 vertices"},
        {"cloths.0.pins=[{weights: [1, 0, 0, 2]}]", "from 0 to 1"},
        {"cloths.0.pins=[{weights: comma.txt}]", "comma.txt:2: a decimal comma"},
        {"cloths.0.pins=[{weights: large.txt}]", "vertex 2 must be"},
        {"cloths.0.pins=[{weights: [1, 0, 0, 0], stiffness: 1}]", "either weights or a stiffness"},
        {"cloths.0.pins=[{vertices: [0], cache_fps: 1}]", "for a pin with 'follow'"},
        {"cloths.0.maps={bent: [1, 1, 1, 1]}", "did you mean 'bend'?"},
        {"cloths.0.maps={bend: none.txt}", "none.txt"},
        {"cloths.0={grid: {size: 1, particles: 2}, shrink: 0.5, maps: {shrink: [2, 2, 2, 2]}}",
         "takes shrink to 1"},
        {"colliders=[{sphere: {radius: 1}, ignore: [hands]}]", "only for a collider with a 'mesh'"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_contains(refusal("cloths: [{grid: {size: 1, particles: 2}}]\n", cases[k][0]),
                        cases[k][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(gravity_and_pressure_follow_their_keys),
        SANDBOXED(wind_waits_for_its_key_and_then_carries_the_cloth),
        SANDBOXED(friction_lets_go_at_its_key),
        SANDBOXED(shrink_follows_its_keys_and_its_map),
        SANDBOXED(a_pin_and_a_collider_ease_into_a_key),
        SANDBOXED(a_weight_means_the_same_sag_on_any_mesh),
        SANDBOXED(and_under_detail),
        SANDBOXED(a_pin_follows_its_copy_and_keeps_within_its_distance),
        SANDBOXED(the_distance_holds_when_the_copy_jerks),
        SANDBOXED(a_pin_that_starts_late_catches_the_cloth_where_it_is),
        SANDBOXED(a_map_scales_its_property_by_the_mean_of_each_face),
        SANDBOXED(a_cloth_tears_where_its_map_weakens_it),
        SANDBOXED(cloth_falls_through_what_a_collider_ignores),
        SANDBOXED(lift_gives_a_plate_its_normal_force),
        SANDBOXED(eddies_have_their_speed_and_no_divergence_and_drift),
        SANDBOXED(a_directed_shot_is_restored_to_the_same_bytes),
        SANDBOXED(bad_keys_weights_and_maps_are_refused),
        SANDBOXED(a_cut_changes_nothing_but_the_place),
        SANDBOXED(cloth_that_is_far_from_what_jumps_stays),
        SANDBOXED(a_turntable_keeps_its_spin_through_a_cut),
        SANDBOXED(cloth_that_lies_on_cloth_that_jumps_comes_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
