// Colliders from glTF and FBX files. tests/exchange has those that Blender writes.
#include "app/formats/character/gltf_curves.h"
#include "tests/app/characters.h"
#include "tests/app/loading.h"
#include "tests/app/quads.h"

#include <string.h>

#define SCENE                                                                                      \
    "time: {fps: 4}\nsolver: {backend: openmp}\ncloths: [{grid: {size: 0.1, particles: 2}, "       \
    "translate: [9, 0, 0]}]\n"
#define SET(...) ((const char *[]){__VA_ARGS__, NULL})

static void need_assimp(void)
{
#ifndef TELA_ASSIMP_LIBRARY
    skip();
#endif
}

static vec3 corner_after(const char *collider, uint32_t frames, size_t corner)
{
    scene_desc s = load(SCENE, SET(collider));
    tela_sim *sim = start(&s);
    while (frames-- > 0)
        advance_scene(&s, sim);
    tela_collider_view view = TELA_SIZED(view);
    assert_int_equal(tela_read_collider(sim, 0, &view), TELA_OK);
    const vec3 x = vec3_load(view.mesh.positions + 3 * corner);
    tela_destroy(sim);
    scene_free(&s);
    return x;
}

TEST(a_skin_blends_its_bones_which_turn_evenly_from_their_first_key)
{
    need_assimp();
    save_text("a.gltf", TRIANGLE_GLTF_WITH(""));
    const double c = cos(PI / 8), s = sin(PI / 8);
    assert_vec3_near(corner_after("colliders=[{mesh: a.gltf}]", 1, 1), xyz(c, s, 2), 1e-6);
    assert_vec3_near(corner_after("colliders=[{mesh: a.gltf}]", 6, 2), xyz(-0.75, 0.25, 2), 1e-6);
    assert_vec3_near(corner_after("colliders=[{mesh: a.gltf, animation: []}]", 2, 1), xyz(1, 0, 2),
                     1e-6);
    assert_vec3_near(
        corner_after("colliders=[{mesh: a.gltf, cache_start: 0.5, cache_fps: 1, group: arm}]", 2,
                     1),
        xyz(c, s, 2), 1e-6);
}

TEST(fbx_comes_in_metres_with_y_up_and_with_its_pivots)
{
    need_assimp();
    save_text("a.fbx", TRIANGLE_FBX_WITH(""));
    save_text("b.fbx",
              TRIANGLE_FBX_WITH("P: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\",-100,0,0\n"));
    const vec3 turned = xyz(cos(radians(120)), 0, -sin(radians(120)));
    assert_vec3_near(corner_after("colliders=[{mesh: a.fbx, animation: Turn}]", 4, 1),
                     vec3_add(xyz(0, 2, 0), turned), 1e-5);
    assert_vec3_near(corner_after("colliders=[{mesh: b.fbx}]", 4, 1),
                     vec3_mad(xyz(-1, 2, 0), 2, turned), 1e-5);
}

TEST(steps_that_play_as_lines_are_noticed)
{
    const char *const kinds[] = {"LINEAR", "CUBICSPLINE", "STEP", "STEP"};
    for (int k = 0; k < 4; k++) {
        save_text("a.gltf",
                  say("{\"accessors\": [{\"count\": %d}], \"animations\": [{\"samplers\": "
                      "[{\"input\": 0, \"interpolation\": \"%s\"}]}]}",
                      k == 2 ? 2 : 3, kinds[k])
                      .text);
        assert_int_equal(gltf_has_curves("a.gltf", 0), k % 2);
    }
}

TEST(what_is_wrong_is_named)
{
    need_assimp();
    save_text("a.gltf", TRIANGLE_GLTF_WITH(
                            ", {\"name\": \"Wave\", \"samplers\": [{\"input\": 3, \"output\": 4}],"
                            "\"channels\": [{\"sampler\": 0, \"target\": {\"node\": 1, \"path\": "
                            "\"rotation\"}}]}"));
    save_text("cut.glb", "glTF");
    char twins[] = TRIANGLE_GLTF_WITH("");
    memcpy(strstr(twins, "\"hand\""), (char[]){'"', 'a', 'r', 'm', '"', ' '}, 6);
    save_text("twins.gltf", twins);
    static const char *const cases[][2] = {
        {"colliders=[{mesh: a.gltf}]",
         "has 2 animations; set 'animation' to one or a list of Turn, Wave"},
        {"colliders=[{mesh: a.gltf, animation: turn}]", "did you mean 'Turn'?"},
        {"colliders=[{mesh: a.gltf, animation: Turn, ignore: hands}]", "did you mean 'hand'?"},
        {"colliders=[{mesh: a.gltf, cache: a.pc2}]", "moves by its 'animation'"},
        {"colliders=[{mesh: walker, animation: Turn}]", "only for a 'mesh' that is glTF or FBX"},
        {"colliders=[{mesh: cut.glb}]", "cut.glb cannot be read"},
        {"colliders=[{mesh: twins.gltf}]", "same name"},
        {"colliders=[{mesh: gone.fbx}]", "gone.fbx"},
        {"cloths=[{mesh: a.gltf}]", "only a collider can be glTF or FBX"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_contains(refusal(SCENE, cases[k][0]), cases[k][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_skin_blends_its_bones_which_turn_evenly_from_their_first_key),
        SANDBOXED(fbx_comes_in_metres_with_y_up_and_with_its_pivots),
        SANDBOXED(steps_that_play_as_lines_are_noticed),
        SANDBOXED(what_is_wrong_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
