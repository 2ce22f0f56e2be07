#include "app/viewer/framing.h"

#include <stdlib.h>

// Enough pins to tell a hem from a corner, and few enough to compare with every vertex.
enum { PIN_SAMPLES = 32 };

typedef struct forecast {
    const stage *stage;
    plane ground;
    outline action;
} forecast;

// Includes where a point ends up after dropping `depth`, or on the ground if that comes first.
static void include_drop(forecast *f, vec3s p, float depth)
{
    if (f->stage->has_ground) {
        depth = fminf(depth, fmaxf(plane_height(f->ground, p), 0));
    }
    outline_add(&f->action, along(p, f->stage->up, -depth));
}

static void sweep(outline *all, const outline *shape, const tela_animation *animation)
{
    for (int i = 0; i < OUTLINE_POINTS; i++) {
        outline_add(all, shape->points[i]);
        for (uint32_t k = 0; k < animation->key_count; k++) {
            outline_add(all,
                        glms_vec3_add(shape->points[i], vec3s_from(animation->keys[k].translate)));
        }
    }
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

// A vertex can hang as far below its nearest pin as it now lies from it, if no other holds it up.
static void include_hanging(forecast *f, vec3s p, const vec3s *pins, size_t pin_count)
{
    vec3s nearest = pins[0];
    for (size_t i = 1; i < pin_count; i++) {
        if (glms_vec3_distance2(p, pins[i]) < glms_vec3_distance2(p, nearest)) {
            nearest = pins[i];
        }
    }
    float depth = INFINITY;
    for (size_t i = 0; i < pin_count; i++) {
        const vec3s apart = glms_vec3_sub(nearest, pins[i]);
        const float above = glms_vec3_dot(apart, f->stage->up);
        const float across2 = glms_vec3_norm2(apart) - above * above;
        depth = fminf(depth, above + sqrtf(fmaxf(glms_vec3_distance2(p, pins[i]) - across2, 0)));
    }
    include_drop(f, nearest, fmaxf(depth, 0));
}

// A pin whose keys turn it may come to point any way from its pivot.
static void include_turning(forecast *f, const tela_mesh *mesh, const scene_pin *pin)
{
    const tela_animation *animation = &pin->def.animation;
    bool turns = false;
    for (uint32_t k = 0; k < animation->key_count; k++) {
        turns |= glms_vec3_norm(vec3s_from(animation->keys[k].rotate)) > 0;
    }
    if (!turns) {
        return;
    }
    bounds held = bounds_empty();
    const uint32_t count = pin->has_box ? mesh->vertex_count : pin->def.vertex_count;
    for (size_t i = 0; i < count; i++) {
        const double *p = mesh->positions + 3 * (pin->has_box ? i : pin->def.vertices[i]);
        if (!pin->has_box || scene_box_holds(&pin->box, p)) {
            held = bounds_with(held, stage_point(f->stage, p));
        }
    }
    const vec3s pivot =
        animation->has_pivot ? stage_point(f->stage, animation->pivot) : bounds_center(held);
    const float reach = glms_vec3_distance(pivot, bounds_center(held)) + bounds_radius(held);
    for (int side = 0; side < 6; side++) {
        vec3s p = pivot;
        p.raw[side / 2] += side % 2 ? reach : -reach;
        outline_add(&f->action, p);
    }
}

// A ground far below would leave the cloth a speck; the camera follows it there instead.
static void include_landing(forecast *f, bounds start)
{
    const float size = bounds_radius(start);
    const float depth = f->stage->has_ground ? 5 * size : size;
    const axes level = axes_around(f->stage->up);
    for (int side = 0; side < 8; side++) {
        const vec3s outwards = axes_direction(level, GLM_PI_4f * (float)side, 0);
        include_drop(f, along(bounds_center(start), outwards, 0.55F * size), depth);
    }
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

    outline start = {0};
    for (size_t c = 0; c < 3 * (size_t)view.mesh.triangle_count; c++) {
        const vec3s p =
            stage_point(f->stage, view.mesh.positions + 3 * (size_t)view.mesh.triangles[c]);
        outline_add(&start, p);
        if (pin_count > 0) {
            include_hanging(f, p, pins, pin_count);
        }
    }
    sweep(&f->action, &start, &(tela_animation){0});

    bool falls = pin_count == 0;
    for (uint32_t i = 0; i < cloth->pin_count; i++) {
        sweep(&f->action, &start, &cloth->pins[i].def.animation);
        include_turning(f, &view.mesh, &cloth->pins[i]);
        falls |= cloth->pins[i].def.release >= 0;
    }
    if (falls) {
        include_landing(f, outline_bounds(&start));
    }
    return true;
}

// Only the part of a solid that is near the cloth counts: a long table must not shrink a napkin.
static void include_solid(forecast *f, bounds near_cloth, const surface *shape, mat4s transform,
                          const tela_animation *animation)
{
    outline placed = {0};
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        outline_add(&placed, glms_mat4_mulv3(transform, shape->vertices[i].position, 1));
    }
    outline swept = {0};
    sweep(&swept, &placed, animation);
    if (bounds_overlap(outline_bounds(&swept), near_cloth)) {
        for (int i = 0; i < OUTLINE_POINTS; i++) {
            const vec3s p = swept.points[i];
            outline_add(&f->action,
                        glms_vec3_minv(glms_vec3_maxv(p, near_cloth.min), near_cloth.max));
        }
    }
}

bool framing_predict(stage *st, const scene *s, tela_sim *sim)
{
    forecast f = {.stage = st};
    if (st->has_ground) {
        f.ground = stage_ground(st, sim);
    }
    for (tela_id i = 0; i < s->cloth_count; i++) {
        if (!include_cloth(&f, &s->cloths[i], sim, i)) {
            return false;
        }
    }
    const bounds cloth = outline_bounds(&f.action);
    const float margin = 1.2F * bounds_radius(cloth);
    const bounds near_cloth = {glms_vec3_subs(cloth.min, margin),
                               glms_vec3_adds(cloth.max, margin)};
    for (tela_id i = 0; i < s->collider_count; i++) {
        if (!st->colliders[i].is_plane) {
            include_solid(&f, near_cloth, &st->colliders[i].shape,
                          stage_collider_transform(st, sim, i), &s->colliders[i].def.animation);
        }
    }
    st->action = f.action;
    st->box = outline_bounds(&f.action);
    return true;
}
