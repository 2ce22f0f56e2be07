#include "app/viewer/snapshot.h"

#include <stdlib.h>

static const vec3s solid_color = {{0.70F, 0.72F, 0.76F}};
static const vec3s wall_color = {{0.48F, 0.50F, 0.54F}};

static void annotate(surface *cloth, const float *strain, const uint8_t *flags)
{
    for (uint32_t i = 0; i < cloth->vertex_count; i++) {
        surface_vertex *v = &cloth->vertices[i];
        const uint8_t is = flags[v->source];
        v->strain = strain[v->source];
        v->touch.x = is & TELA_TOUCHES_COLLIDER ? 1 : 0;
        v->touch.y = is & TELA_TOUCHES_CLOTH ? 1 : 0;
        v->marked = is & TELA_PINNED;
    }
}

static bool copy_cloth(snapshot *shot, const stage *st, tela_sim *sim, tela_id id)
{
    tela_cloth_view view = TELA_SIZED(view);
    if (tela_read_cloth(sim, id, &view) != TELA_OK) {
        return false;
    }
    const tela_mesh *mesh = &view.mesh;
    const surface_input input = {.positions = mesh->positions,
                                 .vertex_count = mesh->vertex_count,
                                 .triangles = mesh->triangles,
                                 .triangle_count = mesh->triangle_count,
                                 .uvs = st->textures[id].pixels ? mesh->uvs : NULL,
                                 .uv_triangles = mesh->uv_triangles,
                                 .origin = st->origin};
    surface *cloth = &shot->cloths[id];
    float *strain = calloc(mesh->vertex_count, sizeof *strain);
    uint8_t *flags = calloc(mesh->vertex_count, sizeof *flags);
    const bool copied = strain && flags && surface_build(cloth, &input) &&
                        tela_inspect_cloth(sim, id, strain, flags) == TELA_OK;
    if (copied) {
        annotate(cloth, strain, flags);
    }
    free(strain);
    free(flags);

    shot->objects[id] = (render_object){glms_mat4_identity(), cloth, RENDER_FABRIC, st->colors[id]};
    shot->cloth_box = bounds_union(shot->cloth_box, cloth->box);
    shot->bytes += cloth->vertex_count * sizeof *cloth->vertices +
                   3 * sizeof *cloth->triangles * cloth->triangle_count;
    return copied;
}

static render_object place_collider(const stage *st, tela_sim *sim, tela_id id)
{
    const stage_collider *c = &st->colliders[id];
    return (render_object){stage_collider_transform(st, sim, id), &c->shape,
                           c->is_plane ? RENDER_WALL : RENDER_SOLID,
                           c->is_plane ? wall_color : solid_color};
}

// Nothing rests on this ground, so it sinks out of the way of cloth that falls further.
static plane imagined_ground(const stage *st, bounds cloth)
{
    float level = INFINITY;
    const float size = bounds_radius(st->box);
    for (int i = 0; i < 8; i++) {
        level = fminf(level, glms_vec3_dot(bounds_corner(st->box, i), st->up) - 0.2F * size);
        level = fminf(level, glms_vec3_dot(bounds_corner(cloth, i), st->up) - 0.02F * size);
    }
    return (plane){glms_vec3_scale(st->up, level), st->up};
}

snapshot *snapshot_take(const stage *st, tela_sim *sim)
{
    snapshot *shot = malloc(sizeof *shot);
    if (!shot) {
        return NULL;
    }
    const size_t object_count = (size_t)st->cloth_count + st->collider_count;
    *shot = (snapshot){.cloth_box = bounds_empty(),
                       .stats = TELA_SIZED(shot->stats),
                       .cloth_count = st->cloth_count,
                       .cloths = calloc(st->cloth_count, sizeof *shot->cloths),
                       .objects = calloc(object_count, sizeof *shot->objects)};
    bool taken = shot->cloths && shot->objects && tela_get_stats(sim, &shot->stats) == TELA_OK;
    for (tela_id i = 0; taken && i < st->cloth_count; i++) {
        taken = copy_cloth(shot, st, sim, i);
    }
    if (!taken) {
        snapshot_destroy(shot);
        return NULL;
    }
    for (tela_id i = 0; i < st->collider_count; i++) {
        shot->objects[st->cloth_count + i] = place_collider(st, sim, i);
    }
    shot->scene = (render_scene){.objects = shot->objects,
                                 .object_count = object_count,
                                 .box = bounds_union(st->box, shot->cloth_box),
                                 .ground = st->has_ground ? stage_ground(st, sim)
                                                          : imagined_ground(st, shot->cloth_box),
                                 .up = st->up,
                                 .light = st->light};
    return shot;
}

void snapshot_destroy(snapshot *shot)
{
    if (!shot) {
        return;
    }
    for (uint32_t i = 0; shot->cloths && i < shot->cloth_count; i++) {
        surface_free(&shot->cloths[i]);
    }
    free(shot->cloths);
    free(shot->objects);
    free(shot);
}
