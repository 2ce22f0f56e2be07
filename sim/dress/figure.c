#include "sim/dress/figure.h"

#include "sim/math/rigid_fit.h"

// A mesh with so many limbs is a whole body, and what else is near it are props.
enum { WHOLE_BODY_LIMBS = 4 };

// A sphere or a capsule or two have no limbs to trace, and sleeves need only a coarse field of
// them.
#define FIGURE_CELLS 1.5e6
#define PROP_CELLS 3e4

// Of those from `first` on, of which there are `count`.
static bool trace_figure(figure *f, figure_set *set, uint32_t first, uint32_t count)
{
    const vec3 up = vec3_unit(vec3_scale(-1, set->gravity));
    *f = (figure){.colliders = set->colliders,
                  .collider_count = set->collider_count,
                  .up = vec3_length(set->gravity) > 0 ? up : (vec3){0, 1, 0},
                  .is_traced = true};
    uint32_t parts = 0;
    bool has_mesh = false;
    for (uint32_t k = first; k < first + count; k++) {
        if (is_part_of_body(&set->colliders[k])) {
            parts++;
            has_mesh |= set->colliders[k].shape->kind == TELA_MESH;
            f->clearance = max_d(f->clearance, set->colliders[k].shape->offset);
        }
    }
    const bool may_be_figure = has_mesh || parts > 2;
    return parts == 0 || (body_build(&f->body, set->colliders + first, count,
                                     may_be_figure ? FIGURE_CELLS : PROP_CELLS, &set->memory) &&
                          (!may_be_figure || skeleton_find(&f->skeleton, &f->body, &set->memory)));
}

// By their vertices, from the cloth's centre. `collider_count` if there is none, or nothing else
// that could be a part of a body.
static uint32_t nearest_mesh(const figure_set *set, const cloth *c)
{
    const vec3 centre = centroid_of(cloth_start(c), c->mesh.particle_count);
    uint32_t nearest = set->collider_count, parts = 0;
    double least = INFINITY;
    for (uint32_t k = 0; k < set->collider_count; k++) {
        const collider_geometry *o = &set->colliders[k];
        const vec3 p = pose_undo(&o->from, pose_apply(&c->placed, centre));
        parts += is_part_of_body(o);
        for (uint32_t i = 0; o->shape->kind == TELA_MESH && i < o->shape->vertex_count; i++) {
            const double distance = vec3_distance(p, o->mesh.vertices[i]);
            nearest = distance < least ? k : nearest;
            least = min_d(least, distance);
        }
    }
    return parts > 1 ? nearest : set->collider_count;
}

figure *figure_near(figure_set *set, const cloth *c)
{
    const uint32_t count = set->collider_count, nearest = nearest_mesh(set, c);
    if (!set->items && !(set->items = POOL_NEW(&set->memory, figure, (size_t)count + 1)))
        return NULL;
    figure *own = &set->items[nearest], *all = &set->items[count];
    if (own != all && !own->is_traced && !trace_figure(own, set, nearest, 1))
        return NULL;
    if (own->skeleton.limb_count >= WHOLE_BODY_LIMBS)
        return own;
    return all->is_traced || trace_figure(all, set, 0, count) ? all : NULL;
}

void figure_set_free(figure_set *set)
{
    for (uint32_t k = 0; set->items && k <= set->collider_count; k++)
        LIST_FREE(&set->items[k].skeleton.nodes);
    pool_free(&set->memory);
}
