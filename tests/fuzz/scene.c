// The targets that load a whole scene: its file, an override of it, and its PC2 cache.
#include "app/scene/settings.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <string.h>

static const char every_key[] =
    "version: 1\n"
    "time: {fps: 24, frames: 2, substeps: auto, sew: 0.1, settle: 0, cuts: [1]}\n"
    "gravity: [0, -9.81, 0]\n"
    "air: {density: 1, drag: 1, gusts: 0.5, lift: 1, turbulence: {strength: 0.2, size: 1},\n"
    "      wind: {keys: [{time: 0, value: [1, 0, 0]}, {time: 1, value: [0, 0, 2], ease: "
    "smooth}]}}\n"
    "contact: {self: yes, strict: False}\n"
    "solver: {backend: openmp, precision: double, preconditioner: jacobi, tolerance: 1e-3,\n"
    "         warm_start: auto}\n"
    "output: {scale: 100, colliders: true, lead_in: true, mesh: welded}\n"
    "camera: {position: [1, 1, 1], target: [0, 0, 0], fov: 30}\n"
    "cloths:\n"
    "  - &flag\n"
    "    name: flag\n"
    "    grid: {size: [1, 2], particles: 3}\n"
    "    translate: [0, 2, 0]\n"
    "    material: silk\n"
    "    detail: {levels: 1, max_particles: 20}\n"
    "    pins: [{vertices: [0, 2], release: 1, stiffness: 9, pivot: [0, 0, 0],\n"
    "            at: [[0, 2, 0], [1, 2, 0]],\n"
    "            keys: [{time: 0}, {time: 1, translate: [0, 1, 0], rotate: [0, 90, 0]}]}]\n"
    "  - {<<: *flag, name: twin, scale: 2, rotate: [9, 0, 0], velocity: [0, 1, 0], color: [1, 0, "
    "0]}\n"
    "  - mesh: m.obj\n"
    "    group: shirt\n"
    "    material: {preset: wool, density: 1, stretch: [9, 8], shear: 1, bend: 0, damping: 0,\n"
    "               thickness: 0.01, friction: 1, stiffening: [0.1, 0], shear_stiffening: 1,\n"
    "               strain_limit: 0.1, hysteresis: 0.5}\n"
    "    rest: pattern\n"
    "    pattern_scale: 1\n"
    "    weld: off\n"
    "    pressure: 5\n"
    "    texture: m.obj\n"
    "    seams: [[1, 3], {a: [0, 1, 2], b: [3, 2], angle: 30}]\n"
    "    folds: [{vertices: [0, 2], angle: 90}]\n"
    "    rest_mesh: m.obj\n"
    "    layer: 1\n"
    "    shrink: {keys: [{value: 0.1}]}\n"
    "    maps: {bend: [1, 2, 3, 0]}\n"
    "    regions: [{group: hem, shrink: 0.1}, {vertices: [0, 1, 2], material: denim},\n"
    "              {box: {min: [-1, -1, -1], max: [9, 9, 9]}}]\n"
    "    pins: [{group: hem, attach: body, start: 0.1},\n"
    "           {weights: [1, 0.5, 0, 0], follow: m%02d.obj, max_distance: 0.1}, {box: {min: [0, "
    "0, 0], max: [0, 1, 0]}}]\n"
    "tacks: [{a: [flag, 4], b: [2, 1], length: 0.5}]\n"
    "colliders:\n"
    "  - {sphere: {center: [5, 0, 0], radius: 1}, friction: 0, offset: 0.1}\n"
    "  - plane: {point: [0, -2, 0], normal: [0, 1, 0]}\n"
    "  - box: {center: [0, 0, 5], size: [1, 1, 1]}\n"
    "  - capsule: {from: [-5, 0, 0], to: [-5, 1, 0], radius: 1}\n"
    "  - {name: body, mesh: m.obj, group: body, cache: m.pc2, cache_fps: 12, cache_start: 2}\n"
    "  - {mesh: m.obj, cache: m%02d.obj, translate: [0, 9, 0]}\n";

static const char mesh[] = "v 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 1 1\nv 0 0 0\nv 1 0 0\nv 0 0 1\n"
                           "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                           "o shirt\ng hem\nf 1/1 3/3 2/2\ng top\nf 1/1 4/4 3/3\nl 2 4 5\n"
                           "o body\ng\nf 5 7 6\n";

static const float points[21] = {0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.1F, 0, 1, 0, 0, 0, 0, 1};

static void save_files(void)
{
    save_text("s.yaml", every_key);
    save_text("m.obj", mesh);
    save_text("m01.obj", mesh);
    save_text("m02.obj", mesh);
    save_pc2("m.pc2", (pc2_header){3, 2, 1, 1}, points);
}

// ---- What must hold of a scene -----------------------------------------------------------------

static void check_settings(const scene_desc *s)
{
    setting_list list = {0};
    arena memory = {0};
    problem p = {0};
    if (!scene_list_settings(&list, s, &memory, &p))
        check_refusal(&p);
    for (size_t i = 0; i < list.count; i++)
        assert_null(strpbrk(list.items[i].value, "\r\n"));
    free(list.items);
    arena_free(&memory);
}

static void check_cache(const scene_cache *cache)
{
    static const double times[] = {0, 1e-6, 0.05, 1e12};
    double *shape = calloc(cache->vertex_count, 3 * sizeof *shape);
    problem p = {0};
    for (size_t i = 0; shape && i < COUNT_OF(times); i++) {
        double sample = cache_sample_at(cache, times[i]);
        assert_between(sample, 0, cache->sample_count - 1);
        if (!cache_read(cache, sample, shape, &p))
            fail_msg("a cache that was accepted cannot be played: %s", p.text);
    }
    free(shape);
}

// Returns the number of particles at the finest detail, roughly.
static uint64_t check_contents(const scene_desc *s)
{
    uint64_t particles = 0;
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        assert_null(strpbrk(s->cloths[i].name, "/\\"));
        particles += (uint64_t)s->cloths[i].def.mesh.vertex_count
                     << 2 * s->cloths[i].def.detail_levels;
    }
    for (uint32_t i = 0; i < s->collider_count; i++)
        if (s->colliders[i].cache.path)
            check_cache(&s->colliders[i].cache);
    return particles;
}

static bool check_start(scene_desc *s, problem *p)
{
    s->settings.backend = TELA_BACKEND_OPENMP;
    tela_sim *sim = scene_start(s, p);
    if (sim)
        tela_destroy(sim);
    return sim;
}

static bool load_scene(const char *name, const char *assignment)
{
    enum { QUICK_PARTICLES = 200 };
    scene_override override = {"--set", assignment};
    scene_request request = {name, &override, .override_count = assignment != NULL, .threads = 1};
    scene_desc s;
    problem p = {0};
    if (!scene_load(&s, &request, &p))
        return check_refusal(&p);
    bool usable = true;
    if (check_contents(&s) <= QUICK_PARTICLES) {
        check_settings(&s);
        usable = check_start(&s, &p) || check_refusal(&p);
    }
    scene_free(&s);
    return usable;
}

// An input with a slash, or an escape that could spell one, might name a file that is not ours.
static bool stays_in_folder(const char *input, size_t size)
{
    return !memchr(input, '/', size) && !memchr(input, '\\', size);
}

// ---- The scene's file --------------------------------------------------------------------------

static void prepare_scene(seed_taker *take)
{
    static const char from_windows[] =
        "\xef\xbb\xbf---\r\n# a comment\r\ncloths:\r\n- name: >-\r\n    caf\xc3\xa9\r\n"
        "  grid: {size: 1, particles: [2, 3]}\r\ncolliders: ~\r\n...\r\n";
    static const char json[] =
        "{\"cloths\": [{\"grid\": {\"size\": [1,1], \"particles\": [2,2]}}]}";
    static const char shortest[] = "cloths: [{mesh: m.obj, pins: [{group: top}]}]";
    save_files();
    take_texts(take, (const char *const[]){every_key, from_windows, json, shortest, NULL});
}

static bool run_scene(const char *input, size_t size)
{
    save_bytes("input.yaml", input, size);
    return stays_in_folder(input, size) && load_scene("input.yaml", NULL);
}

const fuzz_target fuzz_scene = {"scene", prepare_scene, run_scene};

// ---- --set -------------------------------------------------------------------------------------

static void prepare_set(seed_taker *take)
{
    save_files();
    take_texts(take, (const char *const[]){
                         "time.frames=3",
                         "cloths.0.grid.particles=[4,4]",
                         "cloths.twin.material.bend=1e-4",
                         "cloths.2.regions.0=null",
                         "cloths.2.pins.2.box.max.1=7",
                         "colliders.body.cache_start=1.5",
                         "colliders.6={box: {size: [&a 1, *a, 2]}, translate: [9, 9, 9]}",
                         NULL,
                     });
}

static bool run_set(const char *input, size_t size)
{
    return stays_in_folder(input, size) && load_scene("s.yaml", input);
}

const fuzz_target fuzz_set = {"set", prepare_set, run_set};

// ---- PC2 ---------------------------------------------------------------------------------------

static void prepare_pc2(seed_taker *take)
{
    static const pc2_header headers[] = {{3, 2, 1, 1}, {3, 2, -10, 0.1}, {7, 1, 1001, 2}};
    save_files();
    save_text("s.yaml", "cloths: [{grid: {size: 1, particles: 2}}]\n"
                        "colliders: [{mesh: m.obj, group: body, cache: m.pc2}]\n");
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        take(load_text(save_pc2("m.pc2", headers[i], points)), PC2_SIZE(headers[i]));
}

static bool run_pc2(const char *input, size_t size)
{
    save_bytes("m.pc2", input, size);
    return load_scene("s.yaml", NULL);
}

const fuzz_target fuzz_pc2 = {"pc2", prepare_pc2, run_pc2};
