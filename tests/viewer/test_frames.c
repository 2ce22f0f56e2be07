// What is in the frames of `tela run --format png`, made with no display.
#include "tests/cli/program.h"
#include "tests/viewer/picture.h"

#include <stb_image_write.h>

#include <stdio.h>
#include <stdlib.h>

// An odd width, so that a row of pixels is not a whole number of words.
enum { WIDTH = 201, HEIGHT = 150 };

#define SHEET "grid: {size: [1, 1], particles: [9, 9]}"

// From here a metre at the origin is a quarter of the picture's height, with X to the right and Z
// down the picture.
#define FROM_ABOVE "camera: {position: [0, 2, 0], target: [0, 0, 0], fov: 90}\n"
static const double metre = HEIGHT / 4.0;

#define TO_PNG "tela run scene.yaml -o out --format png --size 201x150 --threads 1 "
#define RUN TO_PNG "--overwrite --frames "
#define RESUME TO_PNG "--resume --frames "

static void draw(const char *scene, int frames)
{
    char command[128];
    snprintf(command, sizeof command, RUN "%d", frames);
    save_text("scene.yaml", scene);
    expect(0, command);
}

static picture frame(int number)
{
    char path[64];
    snprintf(path, sizeof path, "out/frame_%05d.png", number);
    const picture p = picture_load(path);
    assert_int_equal(p.width, WIDTH);
    assert_int_equal(p.height, HEIGHT);
    return p;
}

static patch in_frame(int number, hue h)
{
    const picture p = frame(number);
    const patch found = find_patch(p, h);
    free(p.pixels);
    return found;
}

TEST(the_scenes_camera_sees_cloth_where_it_is)
{
    draw(FROM_ABOVE "cloths:\n"
                    "- {" SHEET ", color: [0, 1, 0], translate: [1, 0, -1]}\n"
                    "- {" SHEET ", color: [0, 0, 1], translate: [-1, 0, 0]}\n",
         1);
    const patch green = in_frame(0, GREEN);
    assert_near(green.x, WIDTH / 2.0 + metre, 1.5);
    assert_near(green.y, HEIGHT / 2.0 - metre, 1.5);
    assert_relative(green.area, metre * metre, 0.08);
    assert_near(in_frame(0, BLUE).x, WIDTH / 2.0 - metre, 1.5);
}

TEST(each_view_gives_another_picture_and_a_resumed_run_keeps_its_own)
{
    draw(FROM_ABOVE "cloths: [{" SHEET "}]\n", 0);
    expect(0, "for view in shaded wireframe strain contacts; do " RUN
              "0 --view $view && md5sum <out/frame_00000.png >>sums || exit; done");
    assert_string_equal(expect(0, "sort -u sums | wc -l").out, "4\n");
    assert_contains(expect(2, RESUME "1 --view strain").err,
                    "--view was contacts and is now strain");
}

TEST(each_frame_shows_its_own_time)
{
    draw(FROM_ABOVE "gravity: [0, 0, 0]\nair: {density: 0}\ntime: {fps: 10}\n"
                    "cloths: [{" SHEET ", velocity: [3, 0, 0]}]\n"
                    "colliders:\n"
                    "- box: {center: [0, -0.01, 1.3], size: [0.5, 0.02, 0.5]}\n"
                    "  keys: [{time: 0}, {time: 1, translate: [-4, 0, 0]}]\n",
         3);
    for (int i = 0; i <= 3; i++) {
        assert_near(in_frame(i, RED).x, WIDTH / 2.0 + 0.3 * i * metre, 1.5);
        assert_near(in_frame(i, PALE).x, WIDTH / 2.0 - 0.4 * i * metre, 1.5);
    }
}

TEST(the_wrong_side_is_paler_and_pins_are_marked)
{
    draw(FROM_ABOVE "cloths:\n"
                    "- {" SHEET ", color: [0, 0, 1], translate: [-1, 0, 0],\n"
                    "   pins: [{vertices: [0]}]}\n"
                    "- {" SHEET ", color: [0, 0, 1], translate: [1, 0, 0],\n"
                    "   rotate: [180, 0, 0]}\n",
         1);
    const picture p = frame(0);
    const uint8_t *right_side = pixel(p, WIDTH / 2 - (int)metre, HEIGHT / 2);
    const uint8_t *wrong_side = pixel(p, WIDTH / 2 + (int)metre, HEIGHT / 2);
    assert_above(wrong_side[0], right_side[0] + 60);
    const patch pin = find_patch(p, GOLD);
    assert_near(pin.x, WIDTH / 2.0 - 1.5 * metre, 2);
    assert_near(pin.y, HEIGHT / 2.0 - 0.5 * metre, 2);
    free(p.pixels);
}

TEST(a_print_lies_as_its_uvs_say_at_any_detail)
{
    // Red at the top left of the image, green at the top right, and blue along the bottom.
    uint8_t print[16][16][3] = {0};
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            print[y][x][y >= 8 ? BLUE : x >= 8 ? GREEN : RED] = 255;
    assert_true(stbi_write_png("print.png", 16, 16, 3, print, 0));
    save_text("panel.obj", "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\n"
                           "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");

    // The ball under it calls for detail, so frame 2 has other vertices and UVs than frame 0.
    draw(FROM_ABOVE "gravity: [0, 0, 0]\ntime: {fps: 10}\n"
                    "cloths: [{mesh: panel.obj, texture: print.png, detail: {levels: 2}}]\n"
                    "colliders: [{sphere: {center: [0, -0.51, 0], radius: 0.5}}]\n",
         2);
    assert_above(strtod(expect(0, "tail -n 1 out/stats.csv | cut -d , -f 3").out, NULL), 4);
    for (int i = 0; i <= 2; i += 2) {
        assert_near(in_frame(i, RED).x, WIDTH / 2.0 - metre / 2, 3);
        assert_near(in_frame(i, GREEN).x, WIDTH / 2.0 + metre / 2, 3);
        assert_near(in_frame(i, BLUE).y, HEIGHT / 2.0 + metre / 2, 3);
    }

    save_text("print.png", "not a picture");
    assert_contains(expect(2, RUN "1").err, "print.png");
}

TEST(a_body_is_drawn_as_it_deforms_and_carries_its_pins)
{
    // A tile whose right edge goes a metre to the right.
    save_text("tile_0.obj", "v 0 0 -1\nv 0 0 0\nv 1 0 0\nv 1 0 -1\nf 1 2 3 4\n");
    save_text("tile_1.obj", "v 0 0 -1\nv 0 0 0\nv 2 0 0\nv 2 0 -1\nf 1 2 3 4\n");
    draw(FROM_ABOVE
         "gravity: [0, 0, 0]\ntime: {fps: 2}\n"
         "cloths:\n"
         "- {grid: {size: [0.5, 0.5], particles: [3, 3]}, translate: [1.25, 0.02, 0.25],\n"
         "   pins: [{vertices: [0], attach: tile}]}\n"
         "colliders: [{name: tile, mesh: tile_0.obj, cache: tile_%d.obj}]\n",
         1);
    for (int i = 0; i <= 1; i++) {
        assert_relative(in_frame(i, PALE).area, (1 + i) * metre * metre, 0.1);
        assert_near(in_frame(i, GOLD).x, WIDTH / 2.0 + (1 + i) * metre, 2);
    }
}

TEST(cloth_casts_a_soft_shadow_away_from_the_light)
{
    draw(FROM_ABOVE "cloths: [{" SHEET ", translate: [0, 0.5, 0]}]\n"
                    "colliders: [{plane: {}}]\n",
         1);
    const picture p = frame(0);
    const int reach = (int)(0.76 * metre);
    const int lit = pixel(p, WIDTH / 2 - reach, HEIGHT / 2)[1];
    const int shaded = pixel(p, WIDTH / 2 + reach, HEIGHT / 2)[1];
    assert_below(shaded, 0.8 * lit);
    for (int x = WIDTH / 2 + reach; x + 1 < WIDTH; x++) {
        const int step = pixel(p, x + 1, HEIGHT / 2)[1] - pixel(p, x, HEIGHT / 2)[1];
        assert_below(step, (lit - shaded) / 2.0);
    }
    free(p.pixels);
}

static void assert_well_framed(patch cloth)
{
    assert_above(cloth.area, WIDTH * HEIGHT / 100.0);
    assert_true(cloth.left > 0 && cloth.right < WIDTH - 1);
    assert_true(cloth.top > 0 && cloth.bottom < HEIGHT - 1);
}

TEST(the_default_camera_frames_a_swing_whichever_way_gravity_points)
{
    const char *const placements[][2] = {{"0, -9.81, 0", "translate: [0, 0, 0]"},
                                         {"0, 0, -9.81", "rotate: [90, 0, 0]"},
                                         {"0, -9.81, 0", "translate: [90000, 500, -70000]"}};
    for (size_t i = 0; i < COUNT_OF(placements); i++) {
        char scene[256];
        snprintf(scene, sizeof scene,
                 "time: {fps: 4}\ngravity: [%s]\n"
                 "cloths: [{" SHEET ", %s, pins: [{vertices: [0, 8]}]}]\n",
                 placements[i][0], placements[i][1]);
        draw(scene, 2);
        assert_well_framed(in_frame(0, RED));
        assert_well_framed(in_frame(2, RED));
        assert_above(in_frame(2, RED).y, in_frame(0, RED).y + 10);
    }
}

TEST(the_default_camera_allows_for_pins_that_turn)
{
    draw("time: {fps: 2}\n"
         "cloths:\n"
         "- {" SHEET ", pins: [{vertices: [0, 8, 72, 80],\n"
         "   keys: [{time: 0}, {time: 0.5, rotate: [90, 0, 0]}]}]}\n",
         1);
    assert_well_framed(in_frame(1, RED));
    assert_near(in_frame(1, RED).y, HEIGHT / 2.0, HEIGHT / 10.0);
}

TEST(a_garment_is_framed_where_it_is_sewn_and_alike_when_resumed)
{
    // Two panels six metres apart, with their facing edges sewn, and nothing to make them fall.
    save_text("panels.obj", "v -4 0 0\nv -3 0 0\nv -3 1 0\nv -4 1 0\nf 1 2 3 4\n"
                            "v 3 0 0\nv 4 0 0\nv 4 1 0\nv 3 1 0\nf 5 6 7 8\nl 2 5\nl 3 8\n");
    draw("gravity: [0, 0, 0]\ntime: {fps: 5}\n"
         "cloths: [{mesh: panels.obj, detail: {levels: 1}}]\n",
         2);
    const patch sewn = in_frame(0, RED);
    assert_well_framed(sewn);
    assert_above(sewn.right - sewn.left, WIDTH / 3.0);

    expect(0, "mv out unbroken && " RUN "1 && " RESUME "2");
    expect(0, "cmp out/frame_00002.png unbroken/frame_00002.png");
}

TEST(a_frame_that_cannot_be_saved_fails_the_run)
{
    save_text("scene.yaml", "cloths: [{" SHEET "}]\n");
    assert_contains(expect(1, "ulimit -f 4; " RUN "1").err, "frame_00000.png");
    assert_false(exists("out/frame_00000.png"));
}

TEST(with_no_display_the_viewer_points_to_run)
{
    const outcome o = expect(1, "tela view hang");
    assert_contains(o.err, "no display");
    assert_contains(o.err, "tela run hang");
}

TEST(the_floor_lies_still_below_a_body_that_deforms_downwards)
{
    save_text("tile0.obj", "v 1 0 -1\nv 1 0 0\nv 2 0 0\nv 2 0 -1\nf 1 2 3 4\n");
    save_text("tile1.obj", "v 1 -2 -1\nv 1 -2 0\nv 2 -2 0\nv 2 -2 -1\nf 1 2 3 4\n");
    draw(FROM_ABOVE "gravity: [0, 0, 0]\n"
                    "cloths: [{" SHEET ", translate: [-1, 0, 0]}]\n"
                    "colliders: [{mesh: tile0.obj, cache: tile%d.obj}]\n",
         1);
    assert_relative(in_frame(1, PALE).area, metre * metre / 4, 0.15);

    // The top row shows only the floor and its lines.
    const picture before = frame(0), after = frame(1);
    assert_memory_equal(before.pixels, after.pixels, (size_t)3 * WIDTH);
    free(before.pixels);
    free(after.pixels);
}

TEST(a_painted_image_gives_the_weights_at_its_uvs)
{
    const unsigned char levels[2][2] = {{255, 51}, {0, 0}}; // the top row first
    assert_true(stbi_write_png("weights.png", 2, 2, 1, levels, 2));
    save_text("quad.obj", "v 0 0 0\nv 1 0 0\nv 1 0 -1\nv 0 0 -1\n"
                          "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    save_text("scene.yaml", "cloths: [{mesh: quad.obj, pins: [{weights: weights.png}]}]\n");
    expect(0, "tela run scene.yaml --frames 5 -o painted");
    expect(0, "tela run scene.yaml --frames 5 -o listed "
              "--set 'cloths.0.pins.0.weights=[0, 0, 0.2, 1]'");
    expect(0, "cmp painted/frame_00005.obj listed/frame_00005.obj");

    save_text("weights.png", "1\n");
    assert_contains(expect(2, "tela run scene.yaml -o bad").err, "cannot read the image");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_scenes_camera_sees_cloth_where_it_is),
        SANDBOXED(each_view_gives_another_picture_and_a_resumed_run_keeps_its_own),
        SANDBOXED(each_frame_shows_its_own_time),
        SANDBOXED(the_wrong_side_is_paler_and_pins_are_marked),
        SANDBOXED(a_print_lies_as_its_uvs_say_at_any_detail),
        SANDBOXED(a_body_is_drawn_as_it_deforms_and_carries_its_pins),
        SANDBOXED(cloth_casts_a_soft_shadow_away_from_the_light),
        SANDBOXED(the_default_camera_frames_a_swing_whichever_way_gravity_points),
        SANDBOXED(the_default_camera_allows_for_pins_that_turn),
        SANDBOXED(a_garment_is_framed_where_it_is_sewn_and_alike_when_resumed),
        SANDBOXED(a_frame_that_cannot_be_saved_fails_the_run),
        SANDBOXED(with_no_display_the_viewer_points_to_run),
        SANDBOXED(the_floor_lies_still_below_a_body_that_deforms_downwards),
        SANDBOXED(a_painted_image_gives_the_weights_at_its_uvs),
    };
    unsetenv("DISPLAY");
    setenv("SDL_VIDEODRIVER", "x11,offscreen", true); // or SDL would look for Wayland
    setenv("LP_NUM_THREADS", "0", true); // pictures this small are not worth handing round
    return cmocka_run_group_tests(tests, NULL, NULL);
}
