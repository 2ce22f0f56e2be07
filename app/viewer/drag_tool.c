#include "app/viewer/drag_tool.h"

#include <stdlib.h>

// Cloth is dragged by a spring, so that contact can hold it back. Its stiffness is k = m w^2, for a
// cloth of mass m, so that silk and leather drag alike.
static const double spring_frequency = 30; // rad/s

// Cloth that can tear gets at least this times its strength, which at the spring's greatest stretch
// is enough to start a tear.
static const double tearing_share = 2;

// As fractions of the scene's radius: the most that the spring is ever stretched, which limits the
// force, and the furthest that a pin or collider, which nothing holds back, goes in one frame.
static const float max_stretch = 0.2F;
static const float max_move = 0.12F;

// Likewise, the radius that is grabbed. One vertex of a fine cloth would make a spike, and a whole
// face of a coarse one would stay flat.
static const float grab_radius = 0.04F;

bool drag_create(drag_tool *d, const scene_desc *s, const stage *st, tela_sim *sim)
{
    *d = (drag_tool){.sim = sim, .cloths = s->cloths, .stage = st};
    d->collider_offsets = ARENA_NEW(&d->memory, vec3s, s->collider_count);
    bool listed = d->collider_offsets;
    for (tela_id cloth = 0; cloth < s->cloth_count; cloth++) {
        for (uint32_t i = 0; listed && i < s->cloths[cloth].pin_count; i++) {
            const tela_pin_def *def = &s->cloths[cloth].pins[i].def;
            const drag_pin pin = {.id = (tela_id)d->pins.count,
                                  .cloth = cloth,
                                  .vertices = st->cloths[cloth].pins[i].vertices,
                                  .vertex_count = st->cloths[cloth].pins[i].vertex_count,
                                  .release = def->release,
                                  .attached = def->attached};
            listed = ARRAY_PUSH(&d->pins, pin);
        }
    }
    return listed;
}

void drag_free(drag_tool *d)
{
    free(d->pins.items);
    arena_free(&d->memory);
}

static bool locate(const drag_tool *d, tracked_vertex s, vec3s *position)
{
    double p[3];
    if (!tracked_position(d->sim, s, p))
        return false;
    *position = stage_point(d->stage, p);
    return true;
}

// The pin that holds the vertex, or NULL. It may list a welded or sewn twin of that vertex, so
// positions are compared rather than numbers.
static drag_pin *pin_at(const drag_tool *d, tracked_vertex s)
{
    tela_cloth_view finest = TELA_SIZED(finest);
    tela_frame_stats now = TELA_SIZED(now);
    if (tela_read_finest_cloth(d->sim, s.cloth, &finest) != TELA_OK ||
        tela_get_stats(d->sim, &now) != TELA_OK)
        return NULL;
    const double *at = finest.mesh.positions + 3 * (size_t)s.vertex;
    const scene_box point = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
    for (size_t i = d->pins.count; i-- > 0;) {
        drag_pin *pin = &d->pins.items[i];
        const bool holds = pin->cloth == s.cloth && !(pin->attached && now.sewing) &&
                           (pin->release < 0 || now.time < pin->release);
        for (uint32_t k = 0; holds && k < pin->vertex_count; k++)
            if (scene_box_holds(&point, finest.mesh.positions + 3 * (size_t)pin->vertices[k]))
                return pin;
    }
    return NULL;
}

// Adds to the held vertex, grabbed[0], the corners of one of its faces that are within grab_radius,
// and returns how many there then are. Pinned ones stay out: the spring would take them over.
static uint32_t widen_grab(const drag_tool *d, uint32_t grabbed[3])
{
    tela_cloth_view view = TELA_SIZED(view);
    uint8_t *flags = NULL;
    uint32_t count = 1;
    if (tela_read_cloth(d->sim, d->held.cloth, &view) != TELA_OK ||
        !(flags = calloc(view.mesh.vertex_count, sizeof *flags)) ||
        tela_inspect_cloth(d->sim, d->held.cloth, NULL, flags) != TELA_OK) {
        free(flags);
        return count;
    }
    const tela_mesh mesh = view.mesh;
    size_t corner = 0;
    while (mesh.triangles[corner] != grabbed[0])
        corner++;
    for (size_t k = 1; k < 3; k++) {
        const uint32_t v = mesh.triangles[corner - corner % 3 + (corner + k) % 3];
        const vec3s p = stage_point(d->stage, mesh.positions + 3 * (size_t)v);
        if (!(flags[v] & TELA_PINNED) &&
            glms_vec3_distance(p, d->start) < grab_radius * bounds_radius(d->stage->box))
            grabbed[count++] = v;
    }
    free(flags);
    return count;
}

static bool attach_spring(drag_tool *d)
{
    tela_cloth_info info = TELA_SIZED(info);
    uint32_t grabbed[3];
    if (!locate(d, d->held, &d->start) || !tracked_index(d->sim, d->held, grabbed) ||
        tela_get_cloth_info(d->sim, d->held.cloth, &info) != TELA_OK)
        return false;
    tela_pin_def def = tela_default_pin_def();
    def.cloth = d->held.cloth;
    def.vertices = grabbed;
    def.vertex_count = widen_grab(d, grabbed);
    def.stiffness = fmax(info.mass * spring_frequency * spring_frequency,
                         tearing_share * scene_cloth_strength(&d->cloths[d->held.cloth])) /
                    def.vertex_count;
    return tela_add_pin(d->sim, &def, &d->id) == TELA_OK;
}

void drag_grab(drag_tool *d, const pick *what)
{
    drag_release(d);
    d->pull = (vec3s){0};
    const bool on_cloth = tracked_from_pick(d->sim, what, &d->held);
    const drag_pin *pin = on_cloth ? pin_at(d, d->held) : NULL;
    d->gap = on_cloth ? glms_vec3_sub(what->point, what->seen.position) : (vec3s){0};
    if (pin) {
        d->target = DRAG_PIN;
        d->id = (tela_id)(pin - d->pins.items);
        d->start = pin->offset;
    } else if (on_cloth && attach_spring(d)) {
        d->target = DRAG_CLOTH;
    } else if (what->kind == PICK_COLLIDER && what->id < d->stage->collider_count) {
        d->target = DRAG_COLLIDER;
        d->id = what->id;
        d->start = d->collider_offsets[what->id];
    }
}

void drag_release(drag_tool *d)
{
    if (d->target == DRAG_CLOTH)
        tela_release_pin(d->sim, d->id);
    d->target = DRAG_NOTHING;
}

// The point on the way to `goal` that is at most `fraction` of the scene's radius from `from`.
static vec3s towards(const drag_tool *d, vec3s from, vec3s goal, float fraction)
{
    const float limit = fraction * bounds_radius(d->stage->box);
    const float distance = glms_vec3_distance(from, goal);
    return distance <= limit ? goal : glms_vec3_lerp(from, goal, limit / distance);
}

#define AS_DOUBLES(v) ((const double[]){(v).x, (v).y, (v).z})

void drag_follow(drag_tool *d)
{
    // On a coarse cloth the nearest vertex is some way off. It comes under the pointer as that
    // moves, so that a mere click disturbs nothing.
    const float gap = glms_vec3_norm(d->gap);
    const float closed = gap > 0 ? fminf(glms_vec3_norm(d->pull) / (2 * gap), 1) : 0;
    const vec3s goal = along(glms_vec3_add(d->start, d->pull), d->gap, closed);
    vec3s now;
    if (d->target == DRAG_CLOTH && locate(d, d->held, &now)) {
        const vec3s offset = glms_vec3_sub(towards(d, now, goal, max_stretch), d->start);
        tela_move_pin(d->sim, d->id, AS_DOUBLES(offset));
    } else if (d->target == DRAG_PIN) {
        drag_pin *pin = &d->pins.items[d->id];
        pin->offset = towards(d, pin->offset, goal, max_move);
        tela_move_pin(d->sim, pin->id, AS_DOUBLES(pin->offset));
    } else if (d->target == DRAG_COLLIDER) {
        vec3s *offset = &d->collider_offsets[d->id];
        *offset = towards(d, *offset, goal, max_move);
        tela_move_collider(d->sim, d->id, AS_DOUBLES(*offset));
    }
}

static bool on_cloth_or_pin(const drag_tool *d)
{
    return d->target == DRAG_CLOTH || d->target == DRAG_PIN;
}

bool drag_holds_cloth(const drag_tool *d, vec3s *position)
{
    return on_cloth_or_pin(d) && locate(d, d->held, position);
}

static void add_pin(drag_tool *d, tracked_vertex s)
{
    uint32_t *kept = ARENA_NEW(&d->memory, uint32_t, 1);
    uint32_t vertex = 0;
    if (!kept || !ARRAY_RESERVE(&d->pins, d->pins.count + 1) || !tracked_index(d->sim, s, &vertex))
        return;
    *kept = s.vertex;
    tela_pin_def def = tela_default_pin_def();
    def.cloth = s.cloth;
    def.vertices = &vertex;
    def.vertex_count = 1;
    drag_pin pin = {.cloth = s.cloth, .vertices = kept, .vertex_count = 1, .release = def.release};
    if (tela_add_pin(d->sim, &def, &pin.id) == TELA_OK)
        d->pins.items[d->pins.count++] = pin;
}

void drag_toggle_pin(drag_tool *d, const pick *what)
{
    tracked_vertex target = d->held;
    const bool found = on_cloth_or_pin(d) || tracked_from_pick(d->sim, what, &target);
    drag_release(d);
    drag_pin *pin = found ? pin_at(d, target) : NULL;
    if (pin) {
        tela_release_pin(d->sim, pin->id);
        pin->vertex_count = 0;
    } else if (found) {
        add_pin(d, target);
    }
}
