#include "app/viewer/framing.h"

#include <stdlib.h>

// Enough pins to tell a hem from a corner, and few enough to compare with every vertex.
enum { PIN_SAMPLES = 32 };

typedef struct forecast {
    const stage *stage;
    plane ground;
    bounds box;
} forecast;

// Includes where a point ends up after dropping `depth`, or on the ground if that comes first.
static void include_drop(forecast *f, vec3s p, float depth)
{
    if (f->stage->has_ground) {
        depth = fminf(depth, fmaxf(plane_height(f->ground, p), 0));
    }
    f->box = bounds_with(f->box, along(p, f->stage->up, -depth));
}

static bounds swept(bounds box, const tela_animation *animation)
{
    bounds all = box;
    for (uint32_t k = 0; k < animation->key_count; k++) {
        const vec3s move = vec3s_from(animation->keys[k].translate);
        all = bounds_with(all, glms_vec3_add(box.min, move));
        all = bounds_with(all, glms_vec3_add(box.max, move));
    }
    return all;
}

static size_t sample_pins(const stage *st, const tela_mesh *mesh, const uint8_t *flags,
                          vec3s samples[PIN_SAMPLES])
{
    size_t pinned = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        pinned += flags[v] & TELA_PINNED;
    }
    const size_t stride = pinned / PIN_SAMPLES + 1;
    size_t seen = 0;
    size_t count = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        if ((flags[v] & TELA_PINNED) && seen++ % stride == 0) {
            samples[count++] = stage_point(st, mesh->positions + 3 * v);
        }
    }
    return count;
}

// A vertex can hang as far below its nearest pin as it now lies from it.
static void include_hanging(forecast *f, vec3s p, const vec3s *pins, size_t pin_count)
{
    vec3s nearest = pins[0];
    for (size_t i = 1; i < pin_count; i++) {
        if (glms_vec3_distance2(p, pins[i]) < glms_vec3_distance2(p, nearest)) {
            nearest = pins[i];
        }
    }
    include_drop(f, nearest, glms_vec3_distance(p, nearest));
}

static bool include_cloth(forecast *f, const scene_cloth *cloth, tela_sim *sim, tela_id id)
{
    tela_cloth_view view = TELA_SIZED(view);
    uint8_t *flags = NULL;
    if (tela_read_cloth(sim, id, &view) != TELA_OK ||
        !(flags = calloc(view.mesh.vertex_count, sizeof *flags)) ||
        tela_inspect_cloth(sim, id, NULL, flags) != TELA_OK) {
        free(flags);
        return false;
    }
    vec3s pins[PIN_SAMPLES];
    const size_t pin_count = sample_pins(f->stage, &view.mesh, flags, pins);
    free(flags);

    bounds start = bounds_empty();
    for (size_t c = 0; c < 3 * (size_t)view.mesh.triangle_count; c++) {
        const vec3s p =
            stage_point(f->stage, view.mesh.positions + 3 * (size_t)view.mesh.triangles[c]);
        start = bounds_with(start, p);
        if (pin_count > 0) {
            include_hanging(f, p, pins, pin_count);
        }
    }
    f->box = bounds_union(f->box, start);

    bool falls = pin_count == 0;
    for (uint32_t i = 0; i < cloth->pin_count; i++) {
        f->box = bounds_union(f->box, swept(start, &cloth->pins[i].def.animation));
        falls |= cloth->pins[i].def.release >= 0;
    }
    if (falls) {
        // A ground far below would leave the cloth a speck; the camera follows it there instead.
        const float size = bounds_radius(start);
        const float depth = f->stage->has_ground ? 5 * size : size;
        const axes level = axes_around(f->stage->up);
        for (int side = 0; side < 4; side++) {
            const vec3s outwards = axes_direction(level, GLM_PI_2f * (float)side, 0);
            include_drop(f, along(bounds_center(start), outwards, 0.6F * size), depth);
        }
    }
    return true;
}

// Only the part of a solid that is near the cloth counts: a long table must not shrink a napkin.
static void include_solid(forecast *f, bounds near_cloth, bounds shape, mat4s transform,
                          const tela_animation *animation)
{
    bounds placed = bounds_empty();
    for (int i = 0; i < 8; i++) {
        placed = bounds_with(placed, glms_mat4_mulv3(transform, bounds_corner(shape, i), 1));
    }
    placed = swept(placed, animation);
    const bounds shared = {glms_vec3_maxv(placed.min, near_cloth.min),
                           glms_vec3_minv(placed.max, near_cloth.max)};
    if (glms_vec3_min(glms_vec3_sub(shared.max, shared.min)) >= 0) {
        f->box = bounds_union(f->box, shared);
    }
}

bool framing_predict(stage *st, const scene *s, tela_sim *sim)
{
    forecast f = {.stage = st, .box = bounds_empty()};
    if (st->has_ground) {
        f.ground = stage_ground(st, sim);
    }
    for (tela_id i = 0; i < s->cloth_count; i++) {
        if (!include_cloth(&f, &s->cloths[i], sim, i)) {
            return false;
        }
    }
    const float margin = 1.2F * bounds_radius(f.box);
    const bounds near_cloth = {glms_vec3_subs(f.box.min, margin),
                               glms_vec3_adds(f.box.max, margin)};
    for (tela_id i = 0; i < s->collider_count; i++) {
        if (!st->colliders[i].is_plane) {
            include_solid(&f, near_cloth, st->colliders[i].shape.box,
                          stage_collider_transform(st, sim, i), &s->colliders[i].def.animation);
        }
    }
    st->box = f.box;
    return true;
}
