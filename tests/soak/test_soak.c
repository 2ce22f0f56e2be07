// Random scenes, judged by what must always hold. With a seed as its argument it runs that scene
// and prints one line, for tests/soak/run; with none, the few that CI has time for.
#include "tests/soak/scenes.h"
#include "tests/support/judge.h"

#include <stdio.h>
#include <stdlib.h>

// The first fault of a scene, after the name of the judge that found it; or empty.
typedef struct fault {
    char text[160];
} fault;

#define CHECK(f, holds, ...)                                                                       \
    ((holds) || (f)->text[0] ? 0 : snprintf((f)->text, sizeof(f)->text, __VA_ARGS__))

typedef struct record {
    uint32_t frames;
    double first_energy, least_energy; // J
    double rebound;                    // J
    double mass;                       // kg
    double steps, iterations;
    uint32_t still; // frames in a row
    bool warned;    // of a step that did not converge
    bool swings;    // still, at the end
} record;

// A fair scene is never crossed. An unfair one says that it is, and is clear in the end.
static void judge_crossings(soak_scene *scene, const record *r, fault *f)
{
    const verdict v = judge(&scene->stage);
    const tela_frame_stats stats = frame_stats(&scene->stage);
    const uint32_t found = v.cloth_crossings + v.collider_crossings + (v.depth > 0);
    const bool excused = scene->is_unfair && r->frames < scene->duration * FPS;
    CHECK(f, excused || found + stats.crossings + stats.passed_through == 0,
          "crossing: %u found, %.2g m deep, and %u reported", found, v.depth, stats.crossings);
    CHECK(f, v.cloth_crossings + v.collider_crossings == 0 || stats.crossings > 0,
          "crossing: %u found and none reported", found);
}

// Left to itself, the energy never rises by 2% of the first. It leaves out what contact stores, so
// a pile may spring back by half its height besides. Cloth that is driven has no more kinetic
// energy than it would at the speed of that drive and of its fall together.
static void judge_energy(soak_scene *scene, record *r, fault *f)
{
    const tela_frame_stats stats = frame_stats(&scene->stage);
    const double energy = total_energy(&scene->stage);
    const double most = scene->driven + sqrt(2 * r->first_energy / r->mass);
    if (scene->driven > 0)
        CHECK(f, stats.kinetic < r->mass * most * most / 2,
              "energy: %.3g m/s where %.3g is the most", sqrt(2 * stats.kinetic / r->mass), most);
    else
        CHECK(f, energy - r->least_energy < 0.02 * r->first_energy + r->rebound,
              "energy: it rose by %.1f%%", 100 * (energy - r->least_energy) / r->first_energy);
    r->least_energy = fmin(r->least_energy, energy);
}

static record start(soak_scene *scene)
{
    stage *s = &scene->stage;
    advance(s, 0);
    record r = {.first_energy = total_energy(s), .least_energy = total_energy(s)};
    for (uint32_t k = 0; k < s->cloth_count; k++)
        r.mass += s->cloths[k].mass;
    r.rebound = r.mass * GRAVITY * scene->thickness * s->cloth_count / 4;
    return r;
}

// Rest is half a second under 1 mm/s, or under a thousandth of a larger cloth's size a second.
static void take_frame(soak_scene *scene, record *r, fault *f)
{
    advance(&scene->stage, 1);
    const tela_frame_stats stats = frame_stats(&scene->stage);
    r->frames += stats.lead_in == 0;
    r->steps += stats.steps + stats.rejected_steps;
    r->iterations += stats.cg_iterations;
    r->still = top_speed(&scene->stage) < 1e-3 * fmax(scene->size, 1) ? r->still + 1 : 0;
    judge_crossings(scene, r, f);
    judge_energy(scene, r, f);
    r->warned |= stats.steps_not_converged > 0;
}

// With four times the particles, a scene takes at most four times the iterations.
static void judge_refinement(uint64_t seed, const record *coarse, fault *f)
{
    soak_scene scene = soak_scene_open(seed, 2);
    record r = start(&scene);
    while (r.frames < coarse->frames && !f->text[0])
        take_frame(&scene, &r, f);
    CHECK(f, r.iterations < 4 * fmax(coarse->iterations, 40 * coarse->frames),
          "cost: %.0f iterations become %.0f on a finer mesh", coarse->iterations, r.iterations);
    stage_close(&scene.stage);
}

// A part that hangs free is a pendulum, and the air's drag fades with its speed. So in the last
// third of the time, it need only have lost 30% of the kinetic energy that it had in the second.
static void judge_rest(soak_scene *scene, record *r, fault *f)
{
    const uint32_t third = (uint32_t)(4 * scene->duration * FPS);
    double peak[3] = {0};
    for (uint32_t frame = 0; frame < 3 * third && r->still < FPS / 2 && !f->text[0]; frame++) {
        take_frame(scene, r, f);
        peak[frame / third] = fmax(peak[frame / third], frame_stats(&scene->stage).kinetic);
    }
    r->swings = r->still < FPS / 2;
    CHECK(f, !r->swings || peak[2] < 0.7 * peak[1], "rest: %.2g m/s", top_speed(&scene->stage));
}

static bool soak(uint64_t seed)
{
    enum { REFINED_ONE_IN = 10, MOST_STEPS = 40 };
    soak_scene scene = soak_scene_open(seed, 1);
    fault f = {0};
    record r = start(&scene);
    while (r.frames <= scene.duration * FPS && !f.text[0])
        take_frame(&scene, &r, &f);
    CHECK(&f, r.steps < MOST_STEPS * r.frames, "cost: %.0f steps a frame", r.steps / r.frames);
    if (seed % REFINED_ONE_IN == 0 && !f.text[0])
        judge_refinement(seed, &r, &f);
    if (scene.settles)
        judge_rest(&scene, &r, &f);
    printf("%s%s%s | seed %u, frame %u: %s\n", f.text[0] ? f.text : "passed",
           r.warned ? ", warned" : "", r.swings && !f.text[0] ? ", swings" : "", (uint32_t)seed,
           r.frames, scene.description);
    stage_close(&scene.stage);
    return !f.text[0];
}

TEST(a_scene_of_each_kind_passes_every_judge)
{
    skip_if_quick();
    uint32_t failed = 0;
    for (uint64_t seed = 1; seed <= SCENE_KINDS; seed++)
        failed += !soak(seed);
    assert_int_equal(failed, 0);
}

// Film and denim of 2 to 6 cm.
TEST(small_stiff_pieces_gain_no_energy_as_they_land)
{
    skip_if_quick();
    assert_true(soak(161) && soak(1108) && soak(1183));
}

// Leather of 18 cm and film of 3 cm swing into an obstacle, and a film's detail is merged.
TEST(a_struck_piece_does_not_coast_on_against_its_bending)
{
    skip_if_quick();
    assert_true(soak(1150) && soak(1227) && soak(1813));
}

// The impact zones of a step that is just short enough for them would bend it with 2 J.
TEST(a_metal_plate_that_falls_on_another_gains_no_energy)
{
    skip_if_quick();
    assert_true(soak(1771));
}

// Edges of a mesh pull and push on it with some 2 kN each, and would put in 2 J on balance.
TEST(a_film_that_strikes_a_mesh_is_not_drawn_in)
{
    skip_if_quick();
    assert_true(soak(1652));
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return !soak(strtoull(argv[1], NULL, 10));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_of_each_kind_passes_every_judge),
        cmocka_unit_test(small_stiff_pieces_gain_no_energy_as_they_land),
        cmocka_unit_test(a_struck_piece_does_not_coast_on_against_its_bending),
        cmocka_unit_test(a_metal_plate_that_falls_on_another_gains_no_energy),
        cmocka_unit_test(a_film_that_strikes_a_mesh_is_not_drawn_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
