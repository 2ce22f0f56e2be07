// tela_restore, and a frame after it.
#include "sim/checkpoint/codec.h"
#include "tests/app/loading.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_BYTES = 8, SEED_FRAMES = 8 };

// A sheet is sewn, then falls on a ball and folds, while a wedge that deforms carries one corner.
// Another is sealed, and tears as it shrinks.
static const char shot[] =
    "time: {fps: 30, sew: 0.06}\n"
    "solver: {backend: openmp}\n"
    "cloths:\n"
    "- grid: {size: 0.2, particles: 3}\n"
    "  detail: {levels: 1}\n"
    "  seams: [[6, 8]]\n"
    "  pins: [{vertices: [0], attach: wedge}, {vertices: [2], stiffness: 1, release: 0.1}]\n"
    "- {grid: {size: 0.1, particles: 3}, translate: [1, 0, 0], detail: {levels: 1}, sealed: true,\n"
    "   shrink: {keys: [{time: 0, value: 0}, {time: 0.1, value: 0.05}]}, pins: [{vertices: [0, 2, "
    "6, 8]}],\n"
    "   material: {tear: 100, yield_curvature: 1}}\n"
    "colliders:\n"
    "- sphere: {center: [0, -0.06, 0], radius: 0.05}\n"
    "- {name: wedge, mesh: m.obj, cache: m.pc2, cache_fps: 3, translate: [-0.3, 0, -0.2]}\n";

static scene_desc described;

static void prepare(seed_taker *take)
{
    save_text("m.obj", "v 0 0 0\nv 0.1 0 0\nv 0 0 0.1\nf 1 3 2\n");
    save_pc2("m.pc2", (pc2_header){3, 2, 0, 1},
             (float[]){0, 0, 0, 0.1F, 0, 0, 0, 0, 0.1F, 0, 0, 0, 0.1F, 0.05F, 0, 0, 0, 0.1F});
    described = load(shot, NULL);
    tela_sim *sim = start(&described);
    problem p;
    for (int frame = 0; frame < SEED_FRAMES; frame++) {
        tela_checkpoint saved = TELA_SIZED(saved);
        assert_int_equal(tela_save(sim, &saved), TELA_OK);
        take(saved.bytes, saved.byte_count);
        assert_int_equal(scene_advance(&described, sim, &p), TELA_OK);
    }
    tela_destroy(sim);
}

// With a wrong checksum, no changed byte would ever be read.
static tela_status restore_with_checksum(tela_sim *sim, const char *input, size_t size)
{
    if (size < CHECKSUM_BYTES)
        return tela_restore(sim, input, size);
    uint8_t *bytes = malloc(size);
    if (!bytes)
        abort();
    size_t summed = size - CHECKSUM_BYTES;
    memcpy(bytes, input, summed);
    uint64_t sum = checksum_of(bytes, summed);
    for (size_t i = 0; i < CHECKSUM_BYTES; i++)
        bytes[summed + i] = (uint8_t)(sum >> 8 * i);
    tela_status status = tela_restore(sim, bytes, size);
    free(bytes);
    return status;
}

static void check_cloth(tela_sim *sim, tela_id id)
{
    tela_cloth_view view = TELA_SIZED(view);
    assert_int_equal(tela_read_cloth(sim, id, &view), TELA_OK);
    for (size_t i = 0; i < 3 * (size_t)view.mesh.vertex_count; i++)
        assert_true(isfinite(view.mesh.positions[i]));
    for (size_t corner = 0; corner < 3 * (size_t)view.mesh.triangle_count; corner++)
        assert_true(view.mesh.triangles[corner] < view.mesh.vertex_count);
    assert_int_equal(tela_read_finest_cloth(sim, id, &view), TELA_OK);
}

static bool run(const char *input, size_t size)
{
    tela_sim *sim = start(&described);
    problem p;
    tela_status restored = restore_with_checksum(sim, input, size);
    tela_status status = restored == TELA_OK ? scene_advance(&described, sim, &p) : restored;
    if (status != TELA_NO_MEMORY) {
        assert_true(status == TELA_OK ||
                    status == (restored == TELA_OK ? TELA_DIVERGED : TELA_INVALID));
        for (tela_id id = 0; id < described.cloth_count; id++)
            check_cloth(sim, id);
    }
    tela_destroy(sim);
    return restored == TELA_OK;
}

const fuzz_target fuzz_restore = {"restore", prepare, run};
