#include "app/viewer/hand.h"

#include <stdlib.h>

// Cloth is dragged by a spring, so that contact can hold it back. The spring is tuned to the
// cloth's mass, and then silk and leather feel alike in the hand.
static const double spring_frequency = 30; // rad/s

// As fractions of the scene's radius: the most that the spring is ever stretched, which limits the
// force, and the furthest that a pin or collider, which nothing holds back, goes in one frame.
static const float leash = 0.2F;
static const float stride = 0.12F;

static bool list_scene_pin(hand *h, tela_id cloth, const scene_pin *from)
{
    hand_pin pin = {.id = (tela_id)h->pins.count,
                    .cloth = cloth,
                    .vertices = from->def.vertices,
                    .vertex_count = from->def.vertex_count,
                    .release = from->def.release};
    tela_cloth_view view = TELA_SIZED(view);
    if (from->has_box && tela_read_cloth(h->sim, cloth, &view) == TELA_OK) {
        uint32_t *inside = ARENA_NEW(&h->memory, uint32_t, view.mesh.vertex_count);
        if (!inside) {
            return false;
        }
        for (uint32_t v = 0; v < view.mesh.vertex_count; v++) {
            if (scene_box_holds(&from->box, view.mesh.positions + 3 * (size_t)v)) {
                inside[pin.vertex_count++] = v;
            }
        }
        pin.vertices = inside;
    }
    return ARRAY_PUSH(&h->pins, pin);
}

bool hand_create(hand *h, const scene *s, const stage *st, tela_sim *sim)
{
    *h = (hand){.sim = sim, .stage = st};
    h->collider_offsets = ARENA_NEW(&h->memory, vec3s, s->collider_count);
    bool listed = h->collider_offsets;
    for (tela_id cloth = 0; cloth < s->cloth_count; cloth++) {
        for (uint32_t i = 0; listed && i < s->cloths[cloth].pin_count; i++) {
            listed = list_scene_pin(h, cloth, &s->cloths[cloth].pins[i]);
        }
    }
    return listed;
}

void hand_free(hand *h)
{
    free(h->pins.items);
    arena_free(&h->memory);
}

static bool locate(const hand *h, tela_id cloth, uint32_t vertex, vec3s *position)
{
    tela_cloth_view view = TELA_SIZED(view);
    if (tela_read_cloth(h->sim, cloth, &view) != TELA_OK || vertex >= view.mesh.vertex_count) {
        return false;
    }
    *position = stage_point(h->stage, view.mesh.positions + 3 * (size_t)vertex);
    return true;
}

// The pin that holds the picked vertex, or NULL. It may list a welded twin of that vertex, so
// positions are compared rather than indices.
static hand_pin *pin_at(const hand *h, const pick *what)
{
    tela_cloth_view view = TELA_SIZED(view);
    tela_frame_stats now = TELA_SIZED(now);
    if (tela_read_cloth(h->sim, what->id, &view) != TELA_OK ||
        tela_get_stats(h->sim, &now) != TELA_OK || what->vertices[0] >= view.mesh.vertex_count) {
        return NULL;
    }
    const double *picked = view.mesh.positions + 3 * (size_t)what->vertices[0];
    const scene_box point = {{picked[0], picked[1], picked[2]}, {picked[0], picked[1], picked[2]}};
    for (size_t i = h->pins.count; i-- > 0;) {
        hand_pin *pin = &h->pins.items[i];
        const bool holds = pin->cloth == what->id && (pin->release < 0 || now.time < pin->release);
        for (uint32_t k = 0; holds && k < pin->vertex_count; k++) {
            if (scene_box_holds(&point, view.mesh.positions + 3 * (size_t)pin->vertices[k])) {
                return pin;
            }
        }
    }
    return NULL;
}

static bool attach_spring(hand *h, const pick *what)
{
    tela_cloth_info info = TELA_SIZED(info);
    if (!locate(h, what->id, what->vertices[0], &h->start) ||
        tela_get_cloth_info(h->sim, what->id, &info) != TELA_OK) {
        return false;
    }
    tela_pin_def def = tela_default_pin_def();
    def.cloth = what->id;
    def.vertices = what->vertices;
    def.vertex_count = what->vertex_count;
    def.stiffness = info.mass * spring_frequency * spring_frequency / what->vertex_count;
    return tela_add_pin(h->sim, &def, &h->holder) == TELA_OK;
}

void hand_grab(hand *h, const pick *what)
{
    hand_let_go(h);
    h->held = *what;
    h->pull = (vec3s){0};
    const hand_pin *pin = what->kind == PICK_CLOTH ? pin_at(h, what) : NULL;
    if (pin) {
        h->grip = HAND_ON_PIN;
        h->holder = (tela_id)(pin - h->pins.items);
        h->start = pin->offset;
    } else if (what->kind == PICK_CLOTH && attach_spring(h, what)) {
        h->grip = HAND_ON_CLOTH;
    } else if (what->kind == PICK_COLLIDER && what->id < h->stage->collider_count) {
        h->grip = HAND_ON_COLLIDER;
        h->holder = what->id;
        h->start = h->collider_offsets[what->id];
    }
}

void hand_let_go(hand *h)
{
    if (h->grip == HAND_ON_CLOTH) {
        tela_release_pin(h->sim, h->holder);
    }
    h->grip = HAND_OPEN;
}

// The point on the way to `goal` that is at most `fraction` of the scene's radius from `from`.
static vec3s towards(const hand *h, vec3s from, vec3s goal, float fraction)
{
    const float limit = fraction * bounds_radius(h->stage->box);
    const float distance = glms_vec3_distance(from, goal);
    return distance <= limit ? goal : glms_vec3_lerp(from, goal, limit / distance);
}

#define AS_DOUBLES(v) ((const double[]){(v).x, (v).y, (v).z})

void hand_follow(hand *h)
{
    const vec3s goal = glms_vec3_add(h->start, h->pull);
    vec3s now;
    if (h->grip == HAND_ON_CLOTH && locate(h, h->held.id, h->held.vertices[0], &now)) {
        const vec3s offset = glms_vec3_sub(towards(h, now, goal, leash), h->start);
        tela_move_pin(h->sim, h->holder, AS_DOUBLES(offset));
    } else if (h->grip == HAND_ON_PIN) {
        hand_pin *pin = &h->pins.items[h->holder];
        pin->offset = towards(h, pin->offset, goal, stride);
        tela_move_pin(h->sim, pin->id, AS_DOUBLES(pin->offset));
    } else if (h->grip == HAND_ON_COLLIDER) {
        vec3s *offset = &h->collider_offsets[h->holder];
        *offset = towards(h, *offset, goal, stride);
        tela_move_collider(h->sim, h->holder, AS_DOUBLES(*offset));
    }
}

static void add_pin(hand *h, tela_id cloth, uint32_t vertex)
{
    uint32_t *kept = ARENA_NEW(&h->memory, uint32_t, 1);
    if (!kept || !ARRAY_RESERVE(&h->pins, h->pins.count + 1)) {
        return;
    }
    *kept = vertex;
    tela_pin_def def = tela_default_pin_def();
    def.cloth = cloth;
    def.vertices = kept;
    def.vertex_count = 1;
    hand_pin pin = {.cloth = cloth, .vertices = kept, .vertex_count = 1, .release = def.release};
    if (tela_add_pin(h->sim, &def, &pin.id) == TELA_OK) {
        h->pins.items[h->pins.count++] = pin;
    }
}

void hand_toggle_pin(hand *h, const pick *what)
{
    const pick target = h->grip == HAND_OPEN ? *what : h->held;
    hand_let_go(h);
    if (target.kind != PICK_CLOTH) {
        return;
    }
    hand_pin *pin = pin_at(h, &target);
    if (pin) {
        tela_release_pin(h->sim, pin->id);
        pin->vertex_count = 0;
    } else {
        add_pin(h, target.id, target.vertices[0]);
    }
}
