// Loading a scene in a test's sandbox.
#pragma once

#include "app/scene/scene_desc.h"
#include "tests/app/sandbox.h"

#define assert_values(array, type, ...)                                                            \
    assert_memory_equal(array, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))
#define assert_numbers(array, ...) assert_values(array, double, __VA_ARGS__)
#define assert_number(value, expected) assert_near(value, expected, 0)
#define assert_refused(text, message) assert_contains(refusal(text, NULL), message)

// `assignments` ends with NULL, or is NULL.
static inline scene_desc load_file(const char *name, const char *const *assignments)
{
    scene_override overrides[16];
    scene_request request = {.name = name, .overrides = overrides, .threads = 1};
    for (; assignments && *assignments; assignments++)
        overrides[request.override_count++] = (scene_override){"--set", *assignments};
    scene_desc s;
    problem p;
    if (!scene_load(&s, &request, &p))
        fail_msg("%s", p.text);
    return s;
}

static inline scene_desc load(const char *text, const char *const *assignments)
{
    save_text("s.yaml", text);
    return load_file("s.yaml", assignments);
}

static inline tela_sim *start(const scene_desc *s)
{
    problem p;
    tela_sim *sim = scene_start(s, &p);
    if (!sim)
        fail_msg("%s", p.text);
    return sim;
}

static inline tela_frame_stats advance_scene(const scene_desc *s, tela_sim *sim)
{
    problem p;
    tela_frame_stats stats = TELA_SIZED(stats);
    assert_int_equal(scene_advance(s, sim, &p), TELA_OK);
    assert_int_equal(tela_get_stats(sim, &stats), TELA_OK);
    return stats;
}

static inline tela_frame_stats finish_lead_in(const scene_desc *s, tela_sim *sim)
{
    tela_frame_stats stats = advance_scene(s, sim);
    while (stats.lead_in > 0)
        stats = advance_scene(s, sim);
    return stats;
}

static inline tela_mesh cloth_now(tela_sim *sim, tela_id cloth)
{
    tela_cloth_view view = TELA_SIZED(view);
    assert_int_equal(tela_read_cloth(sim, cloth, &view), TELA_OK);
    return view.mesh;
}

// Why the scene does not load, or does not start. With no text, s.yaml is taken as it is.
static inline const char *refusal(const char *text, const char *assignment)
{
    static problem p;
    scene_desc s;
    scene_override override = {"--set", assignment};
    scene_request request = {"s.yaml", &override, .override_count = assignment != NULL};
    if (text)
        save_text("s.yaml", text);
    if (scene_load(&s, &request, &p)) {
        assert_null(scene_start(&s, &p));
        scene_free(&s);
    }
    assert_int_equal(p.kind, PROBLEM_BAD_INPUT);
    return p.text;
}
