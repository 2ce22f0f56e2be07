// A fuzz target for characters. Assimp parses the bytes, and tela then checks what it has made.
#include "app/formats/character/character.h"
#include "app/cli/isolate.h"
#include "tests/app/characters.h"
#include "tests/fuzz/target.h"

static void prepare(seed_taker *take)
{
    take_texts(take, (const char *const[]){TRIANGLE_GLTF_WITH(""), TRIANGLE_FBX_WITH(""), NULL});
}

static bool run(const char *input, size_t size)
{
    const character_request request = {.path = *input == '{' ? "f.gltf" : "f.fbx",
                                       .source = "s.yaml:1",
                                       .survives = survives_in_child};
    save_bytes(request.path, input, size);
    rig r;
    obj_file mesh;
    arena memory = {0};
    problem p = {0};
    const bool accepted = character_read(&r, &mesh, &request, &memory, &p);
    for (size_t k = 0; accepted && k < 3 * mesh.triangle_count; k++)
        assert_true(mesh.triangles[k] < r.vertex_count);
    if (accepted) {
        assert_true(rig_pose(&r, (r.first_time + r.last_time) / 2, mesh.positions.items, NULL));
        obj_free(&mesh);
    }
    arena_free(&memory);
    return accepted || check_refusal(&p);
}

const fuzz_target fuzz_character = {"character", prepare, run};
