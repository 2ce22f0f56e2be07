#include "sim/step/cut.h"

#include "sim/collision/closest_point.h"
#include "sim/collision/sdf.h"
#include "sim/math/rigid_fit.h"
#include "sim/model/placing.h"
#include "sim/world/residence.h"

// A collider is beside a cloth within this share of the cloth's size.
#define BESIDE 0.05

static const pose unmoved = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}};

// A collider or a pin in the coming frame.
typedef struct mover {
    pose from, to;
    const vec3 *points, *next_points; // in its own frame; the second is NULL unless it deforms
    uint32_t count;
    steering *steering;
    vec3 *last_move;
} mover;

static mover collider_mover(world *w, size_t index)
{
    state *s = &w->state;
    collider_state *c = &s->colliders.items[index];
    return (mover){collider_pose(s, w->scene, index, state_instant(s, w->scene, 0)),
                   collider_pose(s, w->scene, index, state_instant(s, w->scene, 1)),
                   c->mesh.vertices,
                   c->mesh.deforms ? c->mesh.next_vertices : NULL,
                   w->scene->colliders.items[index].shape.vertex_count,
                   &c->steering,
                   &c->last_move};
}

static mover pin_mover(world *w, pin *p)
{
    return (mover){motion_pose(&p->motion, &p->steering, state_instant(&w->state, w->scene, 0)),
                   motion_pose(&p->motion, &p->steering, state_instant(&w->state, w->scene, 1)),
                   p->anchors,
                   p->next_anchors,
                   p->count,
                   &p->steering,
                   &p->last_move};
}

static vec3 move_of(const mover *m)
{
    const vec3 centre = centroid_of(m->points, m->count);
    const vec3 next = m->next_points ? centroid_of(m->next_points, m->count) : centre;
    return vec3_sub(pose_apply(&m->to, next), pose_apply(&m->from, centre));
}

static bool stands_still(const mover *m)
{
    return !m->next_points && pose_equal(&m->from, &m->to);
}

// Returns its jump in the scene. If it deforms, `points` become its new start.
static pose jump(const mover *m, vec3 *points)
{
    if (stands_still(m))
        return unmoved;
    const pose fit = m->next_points ? rigid_fit(m->points, m->next_points, m->count) : unmoved;
    for (uint32_t k = 0; m->next_points && k < m->count; k++)
        points[k] = pose_apply(&fit, m->points[k]);
    const pose inverse = pose_inverse(&m->from), fitted = pose_then(&inverse, &fit);
    pose whole = pose_then(&fitted, &m->to);
    *m->last_move = mat3_apply(whole.rotation, *m->last_move);
    m->steering->offset[0] = vec3_sub(m->steering->offset[1], *m->last_move);
    m->steering->turn[0] = m->steering->turn[1];
    whole.translation = vec3_sub(whole.translation, *m->last_move);
    return whole;
}

static pose jump_collider(world *w, size_t index)
{
    collider_state *c = &w->state.colliders.items[index];
    const mover m = collider_mover(w, index);
    vec3 **room = &c->buffers[m.next_points == c->buffers[0]];
    if (m.next_points && !*room && !(*room = POOL_NEW(&w->state.memory, vec3, m.count)))
        return unmoved;
    const pose whole = jump(&m, *room);
    if (m.next_points) {
        c->mesh.vertices = *room;
        c->mesh.revisions[AT_START] += 2;
        c->mesh.revisions[AT_END] += 2;
    }
    return whole;
}

// ---- The cloth ---------------------------------------------------------------------------------

static double distance_to(const world *w, const cloth_range *range, const collider_geometry *o,
                          double reach)
{
    closest_point found = {0};
    for (uint32_t k = 0; k < range->particle_count; k++) {
        const vec3 p = pose_undo(&o->from, w->state.x[range->first_particle + k]);
        if (o->shape->kind != TELA_MESH)
            reach = min_d(reach, fabs(sdf_sample_at(o->shape, p).distance));
        else if (closest_point_find(o, p, reach, &found))
            reach = min_d(reach, fabs(found.distance));
    }
    return reach;
}

// Counted through the colliders and then the pins; past those if there is none.
static size_t carrier_of(world *w, uint32_t index)
{
    const state *s = &w->state;
    const cloth_range *range = &w->model.cloths[index];
    for (size_t k = 0; k < s->pins.count; k++) {
        const pin *p = &s->pins.items[k];
        if (p->cloth == index && pin_holds(p, world_time(w)))
            return p->attached ? p->collider : s->colliders.count + k;
    }
    size_t nearest = s->colliders.count + s->pins.count;
    double least = BESIDE * sqrt(range->cloth->info.area);
    for (size_t k = 0; k < s->colliders.count; k++) {
        const mover m = collider_mover(w, k);
        const double distance =
            stands_still(&m) ? least : distance_to(w, range, &w->colliders[k], least);
        nearest = distance < least ? k : nearest;
        least = distance;
    }
    return nearest;
}

static void carry_particle(state *s, uint32_t i, const pose *by)
{
    filter_contact *c = &s->filter_contacts[i];
    last_load *b = &s->last_loads[i];
    vec3 surface = {b->velocity[0], b->velocity[1], b->velocity[2]};
    vec3 *const vectors[] = {&s->v[i], &s->acceleration[i], &c->normal, &c->velocity,
                             &c->slip, &b->normal,          &surface,   NULL};
    for (size_t k = 0; vectors[k]; k++)
        *vectors[k] = mat3_apply(by->rotation, *vectors[k]);
    for (int axis = 0; axis < 3; axis++)
        b->velocity[axis] = (float)vec3_axis(surface, axis);
    s->x[i] = pose_apply(by, s->x[i]);
}

static tela_status cut(world *w, pool *scratch)
{
    state *s = &w->state;
    const size_t colliders = s->colliders.count, movers = colliders + s->pins.count;
    size_t *carriers = POOL_NEW(scratch, size_t, w->model.cloth_count);
    pose *jumps = POOL_NEW(scratch, pose, movers + 1);
    pose *cloth_jumps = POOL_NEW(scratch, pose, w->model.cloth_count);
    if (scratch->failed)
        return world_out_of_memory(w);
    TRY(residence_fetch(w));
    residence_leave(w);
    const instant now = state_instant(s, w->scene, 0);
    trial_place_colliders(&w->trial, now, now);
    for (uint32_t k = 0; k < w->model.cloth_count; k++)
        carriers[k] = carrier_of(w, k);
    for (size_t k = 0; k < colliders; k++)
        jumps[k] = jump_collider(w, k);
    for (size_t k = colliders; k < movers; k++) {
        pin *p = &s->pins.items[k - colliders];
        const mover m = pin_mover(w, p);
        jumps[k] = jump(&m, p->anchors);
    }
    jumps[movers] = unmoved;
    for (uint32_t k = 0; k < w->model.cloth_count; k++)
        cloth_jumps[k] = jumps[carriers[k]];
    for (uint32_t i = 0; i < w->model.particle_count; i++)
        carry_particle(s, i, &cloth_jumps[w->model.particle_cloth[i]]);
    s->is_cutting = true;
    const instant after = state_instant(s, w->scene, 0);
    trial_place_colliders(&w->trial, after, after);
    return s->memory.failed ? world_out_of_memory(w) : world_rebuild_after(w, cloth_jumps);
}

tela_status cut_if_due(world *w)
{
    const tela_settings *settings = &w->scene->settings;
    state *s = &w->state;
    bool is_due = false;
    for (uint32_t k = 0; k < settings->cut_count; k++)
        is_due |= s->lead_in == 0 && round(settings->cuts[k] * settings->fps) == s->frame + 1.0;
    for (size_t k = 0; !is_due && k < s->colliders.count + s->pins.count; k++) {
        const mover m = k < s->colliders.count
                            ? collider_mover(w, k)
                            : pin_mover(w, &s->pins.items[k - s->colliders.count]);
        *m.last_move = move_of(&m);
    }
    pool scratch = {0};
    const tela_status status = is_due ? cut(w, &scratch) : TELA_OK;
    pool_free(&scratch);
    return status;
}
