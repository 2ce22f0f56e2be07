// What dragging and the user's choices do to a simulation, with no window.
#include "app/viewer/session.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// A ball just below the sheet, which has it refined in the first frame.
#define BALL "colliders=[{sphere: {center: [0.25, -0.21, 0.25], radius: 0.2}}]"
#define DETAILED_SHEET                                                                             \
    "cloths=[{grid: {size: [1, 1], particles: [5, 5]}, detail: {levels: 2}, pins: [{vertices: "    \
    "[0]}]}]"

enum { INPUT_VERTICES = 25 };

static session start(const char *cloths, const char *colliders)
{
    static scene_override keys[] = {
        {"", "gravity=[0, 0, 0]"}, {"", "time.fps=10"}, {"", NULL}, {"", NULL}};
    keys[2].assignment = cloths;
    keys[3].assignment = colliders;
    session s = {.request = {"hang", keys, COUNT_OF(keys), .threads = 1}};
    problem p;
    if (!session_open(&s, "hang", &p))
        fail_msg("%s", p.text);
    return s;
}

static void finish(session *s)
{
    stage_destroy(s->stage);
    session_free(s);
}

static void play(session *s, int frames)
{
    problem p;
    for (int i = 0; i < frames; i++) {
        drag_follow(&s->drag);
        assert_int_equal(scene_advance(&s->scene, s->sim, &p), TELA_OK);
    }
}

static vec3s at(const session *s, double x, double y, double z)
{
    return stage_point(s->stage, (const double[]){x, y, z});
}

static pick down_from(const session *s, vec3s start)
{
    draw_frame *frame = draw_frame_take(s->stage, s->sim);
    assert_non_null(frame);
    const pick found = pick_along(frame, (ray){start, {{0, -1, 0}}}, 1e-3F);
    draw_frame_destroy(frame);
    assert_int_equal(found.kind, PICK_CLOTH);
    return found;
}

static pick from_above(const session *s, double x, double z)
{
    return down_from(s, at(s, x, 2, z));
}

static tela_cloth_view cloth(const session *s)
{
    tela_cloth_view view = TELA_SIZED(view);
    assert_int_equal(tela_read_cloth(s->sim, 0, &view), TELA_OK);
    return view;
}

static float distance_to_a_marker(const session *s, vec3s from)
{
    draw_frame *frame = draw_frame_take(s->stage, s->sim);
    assert_non_null(frame);
    const surface *shape = &frame->cloths[0].shape;
    float best = INFINITY;
    for (uint32_t i = 0; i < shape->vertex_count; i++)
        if (shape->vertices[i].marked)
            best = fminf(best, glms_vec3_distance(shape->vertices[i].position, from));
    draw_frame_destroy(frame);
    return best;
}

static void a_vertex_that_detail_made_stays_in_the_hand_and_can_be_pinned_and_freed(void **state)
{
    (void)state;
    session s = start(DETAILED_SHEET, BALL);
    play(&s, 2);
    const pick what = from_above(&s, 0.375, 0.25);
    assert_true(what.seen.vertex >= INPUT_VERTICES);
    drag_grab(&s.drag, &what);
    s.drag.pull = (vec3s){{-0.4F, 0.3F, -0.2F}};
    play(&s, 10);
    assert_int_not_equal(cloth(&s).topology, what.seen.topology);
    const vec3s goal = glms_vec3_add(what.point, s.drag.pull);
    vec3s held;
    assert_true(drag_holds_cloth(&s.drag, &held));
    assert_float_equal(glms_vec3_distance(held, goal), 0, 0.02F);

    drag_toggle_pin(&s.drag, &what);
    play(&s, 5);
    assert_float_equal(distance_to_a_marker(&s, held), 0, 1e-5F);
    drag_toggle_pin(&s.drag, (pick[]){down_from(&s, (vec3s){{held.x, held.y + 0.005F, held.z}})});
    assert_true(distance_to_a_marker(&s, held) > 0.1F);
    finish(&s);
}

static void a_pick_from_an_earlier_topology_finds_the_same_place(void **state)
{
    (void)state;
    session s = start(DETAILED_SHEET, BALL);
    play(&s, 1);
    const pick what = from_above(&s, 0.375, 0.375);
    assert_true(what.seen.vertex >= INPUT_VERTICES);
    tela_move_collider(s.sim, 0, (const double[]){-0.5, 0, -0.5});
    play(&s, 2);
    assert_int_not_equal(cloth(&s).topology, what.seen.topology);
    drag_toggle_pin(&s.drag, &what);
    assert_float_equal(distance_to_a_marker(&s, what.seen.position), 0, 0.01F);
    finish(&s);
}

static void a_coarse_cloth_comes_to_the_pointer_and_leaves_its_pin_alone(void **state)
{
    (void)state;
    session s = start("cloths=[{grid: {size: [1, 1], particles: [2, 2]}, pins: [{vertices: [0]}]}]",
                      "colliders=[]");
    const pick what = from_above(&s, 0.3, -0.4);
    drag_grab(&s.drag, &what);
    play(&s, 2);
    assert_float_equal(distance_to_a_marker(&s, at(&s, 0.5, 0, -0.5)), 0,
                       1e-4F); // a click moves nothing

    const vec3s goal = at(&s, -0.5, 1, -0.5);
    s.drag.pull = glms_vec3_sub(goal, what.point);
    play(&s, 15);
    assert_float_equal(distance_to_a_marker(&s, goal), 0, 0.02F);
    assert_float_equal(distance_to_a_marker(&s, at(&s, -0.5, 0, -0.5)), 0, 1e-5F);
    finish(&s);
}

static void even_strong_cloth_can_be_torn_by_hand(void **state)
{
    (void)state;
    session s =
        start("cloths=[{grid: {size: 1, particles: 15}, material: {preset: denim, tear: 3000},"
              "  pins: [{box: {min: [-1, -1, -1], max: [-0.49, 1, 1]}}]}]",
              "colliders=[]");
    const pick what = from_above(&s, 0.2, 0);
    drag_grab(&s.drag, &what);
    const vec3s goal = at(&s, 1.5, 0.5, 0);
    s.drag.pull = glms_vec3_sub(goal, what.point);
    play(&s, 20);
    assert_true(cloth(&s).mesh.vertex_count > 15 * 15);
    assert_float_equal(distance_to_a_marker(&s, goal), 0, 0.1F);
    finish(&s);
}

static void the_next_material_spares_a_region_with_one_of_its_own(void **state)
{
    (void)state;
    session s = start("cloths=[{grid: {size: [3, 1], particles: [4, 2]}, material: {density: 5},"
                      "  regions: [{vertices: [0, 1, 4, 5], material: {density: 7}},"
                      "            {vertices: [1, 2, 5, 6], shrink: 0.1}]}]",
                      "colliders=[]");
    stage *first = s.stage;
    problem p;
    assert_true(session_next_material(&s, &p));
    stage_destroy(first);
    tela_material preset;
    tela_cloth_info info = TELA_SIZED(info);
    assert_true(tela_preset(s.label.material, &preset));
    assert_int_equal(tela_get_cloth_info(s.sim, 0, &info), TELA_OK);
    assert_float_equal((float)info.mass, (float)(7 + 2 * preset.density), 1e-5F);
    finish(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_that_detail_made_stays_in_the_hand_and_can_be_pinned_and_freed),
        cmocka_unit_test(a_pick_from_an_earlier_topology_finds_the_same_place),
        cmocka_unit_test(a_coarse_cloth_comes_to_the_pointer_and_leaves_its_pin_alone),
        cmocka_unit_test(even_strong_cloth_can_be_torn_by_hand),
        cmocka_unit_test(the_next_material_spares_a_region_with_one_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
