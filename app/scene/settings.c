#include "app/scene/settings.h"

#include "app/io/file.h"
#include "app/io/unreadable.h"
#include "app/names.h"
#include "app/scene/checksum.h"
#include "app/scene/listing.h"

#include <stdlib.h>

// ---- Parts that recur --------------------------------------------------------------------------

static void put_mesh(const place *at, const tela_mesh *m, bool with_positions)
{
    size_t corners = 3 * (size_t)m->triangle_count;
    uint64_t sum = checksum_indices(0, m->triangles, corners);
    if (with_positions)
        sum = checksum_numbers(sum, m->positions, 3 * (size_t)m->vertex_count);
    if (m->uvs)
        sum = checksum_numbers(checksum_indices(sum, m->uv_triangles, corners), m->uvs,
                               2 * (size_t)m->uv_count);
    put_checksum(at, "mesh", m->vertex_count, "vertices", sum);
}

static void put_placement(const place *at, const tela_placement *placement)
{
    put_number(at, "scale", placement->scale);
    put_vector(at, "rotate", placement->rotate);
    put_vector(at, "translate", placement->translate);
}

static void put_material(const place *at, const tela_material *m)
{
    put_number(at, "material.density", m->density);
    put_pair(at, "material.stretch", m->stretch);
    put_number(at, "material.shear", m->shear);
    put_pair(at, "material.bend", m->bend);
    put_number(at, "material.damping", m->damping);
    put_number(at, "material.thickness", m->thickness);
    put_number(at, "material.friction", m->friction);
}

static void put_animation(const place *at, const tela_animation *animation)
{
    for (uint32_t i = 0; i < animation->key_count; i++) {
        place key = item_of(at, "keys", i);
        put_number(&key, "time", animation->keys[i].time);
        put_vector(&key, "translate", animation->keys[i].translate);
        put_vector(&key, "rotate", animation->keys[i].rotate);
    }
    if (animation->has_pivot)
        put_vector(at, "pivot", animation->pivot);
}

static void put_box(const place *at, const scene_box *box)
{
    put_vector(at, "box.min", box->min);
    put_vector(at, "box.max", box->max);
}

// ---- Cloths ------------------------------------------------------------------------------------

static void put_pin(const place *at, const scene_pin *pin)
{
    if (pin->selector == BY_BOX)
        put_box(at, &pin->box);
    else
        put_indices(at, selector_names[pin->selector], pin->def.vertices, pin->def.vertex_count,
                    "vertices");
    if (pin->def.release >= 0)
        put_number(at, "release", pin->def.release);
    put_number(at, "stiffness", pin->def.stiffness);
    if (pin->def.attached)
        put_text(at, "attach", pin->attach);
    put_animation(at, &pin->def.animation);
}

static void put_region(const place *at, const scene_region *region)
{
    if (region->selector == BY_BOX)
        put_box(at, &region->box);
    else if (region->selector == BY_VERTICES)
        put_indices(at, "vertices", region->vertices, region->vertex_count, "vertices");
    else
        put_indices(at, "group", region->def.triangles, region->def.triangle_count, "triangles");
    put_material(at, &region->def.material);
    put_number(at, "shrink", region->def.shrink);
}

static void put_texture(const place *at, const scene_cloth *cloth)
{
    byte_array bytes = {0};
    int error = read_file(cloth->texture, INT_MAX, &bytes);
    if (error) {
        reject_unreadable(cloth->source, "texture", cloth->texture, error, at->listing->problem);
        at->listing->failed = true;
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < bytes.count; i++)
        sum = checksum_word(sum, (unsigned char)bytes.items[i]);
    put_checksum(at, "texture", bytes.count, "bytes", sum);
    free(bytes.items);
}

static void put_cloth(const place *at, const scene_cloth *cloth)
{
    const tela_cloth_def *def = &cloth->def;
    const uint32_t *particles = cloth->grid.particles;
    put_text(at, "name", cloth->name);
    if (particles[0]) {
        put_pair(at, "grid.size", cloth->grid.size);
        put_pair(at, "grid.particles", (double[]){particles[0], particles[1]});
    } else {
        put_mesh(at, &def->mesh, true);
    }
    put_placement(at, &def->placement);
    put_vector(at, "velocity", def->velocity);
    put_material(at, &def->material);
    put_text(at, "rest", rest_names[def->rest]);
    put_number_or(at, "pattern_scale", def->pattern_scale, "auto");
    put_bool(at, "weld", def->weld);
    if (def->seam_count)
        put_checksum(at, "seams", def->seam_count, "pairs",
                     checksum_indices(0, def->seams, 2 * (size_t)def->seam_count));
    put_number(at, "pressure", def->pressure);
    put_number(at, "detail.levels", def->detail_levels);
    put_number(at, "detail.max_particles", def->detail_budget);
    if (cloth->has_color)
        put_vector(at, "color", cloth->color);
    if (cloth->texture)
        put_texture(at, cloth);

    for (uint32_t i = 0; i < cloth->region_count; i++) {
        place region = item_of(at, "regions", i);
        put_region(&region, &cloth->regions[i]);
    }
    for (uint32_t i = 0; i < cloth->pin_count; i++) {
        place pin = item_of(at, "pins", i);
        put_pin(&pin, &cloth->pins[i]);
    }
}

// ---- Colliders ---------------------------------------------------------------------------------

static void put_shape(const place *at, const scene_collider *collider)
{
    const tela_collider_def *def = &collider->def;
    switch (def->shape) {
    case TELA_SPHERE:
        put_vector(at, "sphere.center", def->center);
        put_number(at, "sphere.radius", def->radius);
        break;
    case TELA_PLANE:
        put_vector(at, "plane.point", def->center);
        put_vector(at, "plane.normal", def->normal);
        break;
    case TELA_BOX:
        put_vector(at, "box.center", def->center);
        put_vector(at, "box.size", def->sides);
        break;
    case TELA_CAPSULE:
        put_vector(at, "capsule.from", def->center);
        put_vector(at, "capsule.to", def->end);
        put_number(at, "capsule.radius", def->radius);
        break;
    case TELA_MESH:
        put_mesh(at, &def->mesh, !collider->cache.path); // a cache replaces the positions
        break;
    }
}

static void put_collider(const place *at, const scene_collider *collider)
{
    const scene_cache *cache = &collider->cache;
    put_text(at, "name", collider->name);
    put_shape(at, collider);
    put_placement(at, &collider->def.placement);
    put_number(at, "friction", collider->def.friction);
    put_number(at, "offset", collider->def.offset);
    put_animation(at, &collider->def.animation);
    if (cache->path) {
        put_checksum(at, "cache", cache->sample_count, "samples", cache->checksum);
        put_number(at, "cache_fps", cache->fps);
        put_number(at, "cache_start", cache->start);
    }
}

// ---- The scene ---------------------------------------------------------------------------------

static void put_top(const place *at, const scene *s)
{
    static const char *const switch_names[] = {"auto", "true", "false"};
    const tela_settings *t = &s->settings;
    put_number(at, "time.fps", t->fps);
    put_number_or(at, "time.substeps", t->substeps, "auto");
    put_number(at, "time.sew", t->sew);
    put_number(at, "time.settle", t->settle);
    put_vector(at, "gravity", t->gravity);
    put_number(at, "air.density", t->air_density);
    put_number(at, "air.drag", t->air_drag);
    put_vector(at, "air.wind", t->wind);
    put_number(at, "air.gusts", t->gusts);
    put_bool(at, "contact.self", t->self_contact);
    put_text(at, "solver.backend", backend_names[t->backend]);
    put_text(at, "solver.precision", precision_names[t->precision]);
    put_text(at, "solver.preconditioner", preconditioner_names[t->preconditioner]);
    put_number_or(at, "solver.tolerance", t->tolerance, "auto");
    put_text(at, "solver.warm_start", switch_names[t->warm_start]);
    put_number(at, "output.scale", s->output_scale);
    put_bool(at, "output.colliders", s->output_colliders);
    if (s->camera.has_position)
        put_vector(at, "camera.position", s->camera.position);
    if (s->camera.has_target)
        put_vector(at, "camera.target", s->camera.target);
    put_number(at, "camera.fov", s->camera.fov);
}

bool scene_list_settings(setting_list *list, const scene *s, problem *p)
{
    *list = (setting_list){0};
    listing l = {.list = list, .problem = p};
    place top = {.listing = &l};
    put_top(&top, s);
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        place cloth = item_of(&top, "cloths", i);
        put_cloth(&cloth, &s->cloths[i]);
    }
    for (uint32_t i = 0; i < s->collider_count; i++) {
        place collider = item_of(&top, "colliders", i);
        put_collider(&collider, &s->colliders[i]);
    }
    if (l.failed)
        setting_list_free(list);
    return !l.failed;
}

void setting_list_free(setting_list *list)
{
    free(list->settings.items);
    arena_free(&list->memory);
    *list = (setting_list){0};
}
