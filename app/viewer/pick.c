#include "app/viewer/pick.h"

static pick on_triangle(const snapshot *shot, tela_id cloth, uint32_t triangle, vec3s point)
{
    const surface *s = &shot->cloths[cloth];
    const uint32_t *corner = s->triangles + 3 * (size_t)triangle;
    size_t nearest = 0;
    for (size_t k = 1; k < 3; k++) {
        if (glms_vec3_distance(s->vertices[corner[k]].position, point) <
            glms_vec3_distance(s->vertices[corner[nearest]].position, point)) {
            nearest = k;
        }
    }
    pick found = {.kind = PICK_CLOTH, .id = cloth, .vertex_count = 3, .point = point};
    for (size_t k = 0; k < 3; k++) {
        found.vertices[k] = s->vertices[corner[(nearest + k) % 3]].source;
    }
    return found;
}

static pick first_hit(const snapshot *shot, ray r, float *distance)
{
    pick found = {.kind = PICK_NOTHING};
    for (tela_id i = 0; i < shot->scene.object_count; i++) {
        const render_object *object = &shot->objects[i];
        // The direction is left unnormalised, so that distances along it stay those of the world.
        const mat4s to_shape = glms_mat4_inv(object->transform);
        const ray local = {glms_mat4_mulv3(to_shape, r.origin, 1),
                           glms_mat4_mulv3(to_shape, r.direction, 0)};
        uint32_t triangle = 0;
        if (object->finish != RENDER_WALL &&
            surface_hit(object->shape, local, distance, &triangle)) {
            const vec3s point = along(r.origin, r.direction, *distance);
            found =
                i < shot->cloth_count
                    ? on_triangle(shot, i, triangle, point)
                    : (pick){.kind = PICK_COLLIDER, .id = i - shot->cloth_count, .point = point};
        }
    }
    return found;
}

static pick nearest_vertex(const snapshot *shot, ray r, float tolerance, float furthest,
                           bool only_pinned)
{
    pick found = {.kind = PICK_NOTHING};
    for (tela_id cloth = 0; cloth < shot->cloth_count; cloth++) {
        const surface *s = &shot->cloths[cloth];
        for (const surface_vertex *v = s->vertices; v < s->vertices + s->vertex_count; v++) {
            const float depth = glms_vec3_dot(glms_vec3_sub(v->position, r.origin), r.direction);
            const float miss = glms_vec3_distance(v->position, along(r.origin, r.direction, depth));
            if ((v->marked || !only_pinned) && depth < furthest && miss < tolerance * depth) {
                tolerance = miss / depth;
                found = (pick){PICK_CLOTH, cloth, {v->source}, 1, v->position};
            }
        }
    }
    return found;
}

pick pick_along(const snapshot *shot, ray r, float tolerance)
{
    float distance = INFINITY;
    const pick hit = first_hit(shot, r, &distance);
    const pick pin = nearest_vertex(shot, r, tolerance, distance * (1 + 4 * tolerance), true);
    if (pin.kind != PICK_NOTHING) {
        return pin;
    }
    return hit.kind != PICK_NOTHING ? hit : nearest_vertex(shot, r, tolerance, INFINITY, false);
}
