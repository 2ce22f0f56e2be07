// The bundled garments, from their files to their last frames.
#include "tests/app/loading.h"
#include "tests/support/crossings.h"

static uint32_t count_all_crossings(tela_sim *sim, uint32_t cloths, uint32_t parts_of_figure)
{
    uint32_t count = 0;
    for (tela_id cloth = 0; cloth < cloths; cloth++) {
        const tela_mesh own = cloth_now(sim, cloth);
        for (tela_id other = 0; other < cloths; other++) {
            const tela_mesh mesh = other == cloth ? own : cloth_now(sim, other);
            count += count_crossings(&own, other == cloth ? &own : &mesh);
        }
        for (tela_id part = 0; part < parts_of_figure; part++) {
            tela_collider_view view = TELA_SIZED(view);
            assert_int_equal(tela_read_collider(sim, part, &view), TELA_OK);
            count += count_crossings(&own, &view.mesh) + count_crossings(&view.mesh, &own);
        }
    }
    return count;
}

TEST(the_skirt_shuts_its_seams_and_stays_on_the_figure)
{
    skip_if_quick();
    scene_desc s = load_file("skirt", (const char *[]){"cloths.0.detail.max_particles=1200", NULL});
    tela_sim *sim = start(&s);
    finish_lead_in(&s, sim);
    const tela_cloth_def *def = &s.cloths[0].def;
    const double *x = cloth_now(sim, 0).positions;
    assert_int_equal(def->seam_count, 68);
    for (size_t k = 0; k < def->seam_count; k++) {
        assert_vec3_near(vec3_load(x + (size_t)3 * def->seams[2 * k]),
                         vec3_load(x + (size_t)3 * def->seams[2 * k + 1]), 0);
    }
    for (uint32_t frame = 1; frame <= s.frames; frame++) {
        assert_int_equal(advance_scene(&s, sim).crossings, 0);
        assert_int_equal(frame % 6 ? 0 : count_all_crossings(sim, 1, 3), 0);
    }
    const tela_mesh last = cloth_now(sim, 0);
    const scene_box box = mesh_bounds(&last);
    assert_near(box.max[1], 1.03, 0.012);
    assert_near((box.min[2] + box.max[2]) / 2, 0.75, 0.1);
    tela_destroy(sim);
    scene_free(&s);
}

// Each frame starts with a jump in the skin's velocity, and that must not cost shorter steps.
TEST(the_walker_keeps_its_clothes_on_at_the_usual_step)
{
    skip_if_quick();
    enum { TROUSERS, SHIRT };
    scene_desc s = load_file("walk", (const char *[]){NULL});
    tela_sim *sim = start(&s);
    finish_lead_in(&s, sim);
    uint32_t steps = 0;
    for (uint32_t frame = 1; frame <= s.frames; frame++) {
        const tela_frame_stats stats = advance_scene(&s, sim);
        assert_int_equal(stats.crossings + stats.open_stitches, 0);
        assert_int_equal(frame % 12 ? 0 : count_all_crossings(sim, 2, 1), 0);
        steps += stats.steps + stats.rejected_steps;
    }
    assert_below(steps, 5.5 * s.frames);
    const tela_mesh trousers = cloth_now(sim, TROUSERS), shirt = cloth_now(sim, SHIRT);
    assert_near(mesh_bounds(&trousers).max[1], 1.03, 0.06);
    assert_near(mesh_bounds(&shirt).max[2], 2.5, 0.1);
    tela_destroy(sim);
    scene_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skirt_shuts_its_seams_and_stays_on_the_figure),
        cmocka_unit_test(the_walker_keeps_its_clothes_on_at_the_usual_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
