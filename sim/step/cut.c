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
    vec3 pivot; // likewise
    steering *steering;
    rigid_move *last_move;
} mover;

static mover collider_mover(world *w, size_t index)
{
    state *s = &w->state;
    collider_state *c = &s->colliders.items[index];
    const collider *described = &w->scene->colliders.items[index];
    return (mover){collider_pose(s, w->scene, index, state_instant(s, w->scene, 0)),
                   collider_pose(s, w->scene, index, state_instant(s, w->scene, 1)),
                   c->mesh.vertices,
                   c->mesh.deforms ? c->mesh.next_vertices : NULL,
                   described->shape.vertex_count,
                   pose_undo(&described->placed, described->motion.pivot),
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
                   p->motion.pivot,
                   &p->steering,
                   &p->last_move};
}

// Counted through the colliders and then the pins.
static mover mover_at(world *w, size_t index)
{
    const size_t colliders = w->state.colliders.count;
    return index < colliders ? collider_mover(w, index)
                             : pin_mover(w, &w->state.pins.items[index - colliders]);
}

static bool stands_still(const mover *m)
{
    return !m->next_points && pose_equal(&m->from, &m->to);
}

static pose fit_of(const mover *m)
{
    return m->next_points ? rigid_fit(m->points, m->next_points, m->count) : unmoved;
}

// In the scene, from the frame's start to its end.
static pose whole_motion(const mover *m, const pose *fit)
{
    const pose inverse = pose_inverse(&m->from), fitted = pose_then(&inverse, fit);
    return pose_then(&fitted, &m->to);
}

// The turn is of use only to a scene with cuts.
static rigid_move move_of(const mover *m, bool with_turn)
{
    const vec3 centre = centroid_of(m->points, m->count);
    const vec3 next = m->next_points ? centroid_of(m->next_points, m->count) : centre;
    const pose fit = with_turn ? fit_of(m) : unmoved;
    return (rigid_move){vec3_sub(pose_apply(&m->to, next), pose_apply(&m->from, centre)),
                        turn_of_rotation(whole_motion(m, &fit).rotation)};
}

// Whether its move departs from the last by more than that whole move, at its points.
static bool jumps(const mover *m)
{
    const vec3 centre = centroid_of(m->points, m->count);
    double squares = 0;
    for (uint32_t k = 0; k < m->count; k++)
        squares += pow(vec3_distance(m->points[k], centre), 2) / m->count;
    if (stands_still(m))
        return false;
    const rigid_move now = move_of(m, true), last = *m->last_move;
    const pose fit = fit_of(m);
    const mat3 turned = whole_motion(m, &fit).rotation;
    return turned.row[0].x + turned.row[1].y + turned.row[2].z < 0 ||
           vec3_distance(now.shift, last.shift) +
                   sqrt(squares) * vec3_distance(now.turn, last.turn) >
               vec3_length(last.shift) + sqrt(squares) * vec3_length(last.turn) + TOUCHING;
}

// Steers it so that the frame has only the move that it keeps, and returns its jump in the scene.
// If it deforms, `points` become its new start.
static pose jump(const mover *m, vec3 *points)
{
    if (stands_still(m))
        return unmoved;
    const pose fit = fit_of(m), whole = whole_motion(m, &fit);
    const bool has_jump = jumps(m);
    rigid_move *kept = m->last_move;
    const vec3 centre = pose_apply(&whole, pose_apply(&m->from, centroid_of(m->points, m->count)));
    if (has_jump) {
        kept->shift = mat3_apply(whole.rotation, kept->shift);
        kept->turn = mat3_apply(whole.rotation, kept->turn);
    } else {
        *kept = move_of(m, true);
    }
    for (uint32_t k = 0; m->next_points && k < m->count; k++)
        points[k] = pose_apply(&fit, m->points[k]);
    pose undo = {.rotation = rotation_of_turn(vec3_scale(-1, kept->turn))};
    undo.translation = vec3_sub(vec3_sub(centre, kept->shift), mat3_apply(undo.rotation, centre));
    const vec3 pivot = pose_apply(&m->to, m->pivot);
    m->steering->offset[0] =
        vec3_add(m->steering->offset[1], vec3_sub(pose_apply(&undo, pivot), pivot));
    m->steering->turn[0] = turn_then(m->steering->turn[1], vec3_scale(-1, kept->turn));
    return has_jump ? pose_then(&whole, &undo) : unmoved;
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
        const double distance = jumps(&m) ? distance_to(w, range, &w->colliders[k], least) : least;
        nearest = distance < least ? k : nearest;
        least = distance;
    }
    return nearest;
}

// Of two cloths, one that has no carrier takes the other's. Returns whether one did.
static bool share_carrier(size_t *carriers, size_t none, uint32_t a, uint32_t b)
{
    if ((carriers[a] == none) == (carriers[b] == none))
        return false;
    carriers[a] = carriers[b] = carriers[a] == none ? carriers[b] : carriers[a];
    return true;
}

// Through tacks, and through contacts between cloths. False if there is no memory.
static bool spread_carriers(const world *w, size_t *carriers, size_t none)
{
    const uint32_t *of = w->model.particle_cloth;
    contact_cache cache;
    const bool ok = contact_save_cache(&w->contact, &cache);
    for (bool changed = ok; changed;) {
        changed = false;
        for (const tack *t = w->scene->tacks.items;
             t != w->scene->tacks.items + w->scene->tacks.count; t++)
            changed |= share_carrier(carriers, none, t->cloths[0], t->cloths[1]);
        for (const cached_contact *c = cache.contacts.items;
             c != cache.contacts.items + cache.contacts.count; c++)
            changed |= c->collider == NO_COLLIDER &&
                       share_carrier(carriers, none, of[c->points[0]], of[c->points[3]]);
    }
    cache_free(&cache);
    return ok;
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
    pose *moved = POOL_NEW(scratch, pose, movers + 1);
    pose *cloth_jumps = POOL_NEW(scratch, pose, w->model.cloth_count);
    if (scratch->failed)
        return world_out_of_memory(w);
    TRY(residence_fetch(w));
    residence_leave(w);
    const instant now = state_instant(s, w->scene, 0);
    trial_place_colliders(&w->trial, now, now);
    for (uint32_t k = 0; k < w->model.cloth_count; k++)
        carriers[k] = carrier_of(w, k);
    if (!spread_carriers(w, carriers, movers))
        return world_out_of_memory(w);
    for (size_t k = 0; k < colliders; k++)
        moved[k] = jump_collider(w, k);
    for (size_t k = colliders; k < movers; k++) {
        pin *p = &s->pins.items[k - colliders];
        const mover m = pin_mover(w, p);
        moved[k] = jump(&m, p->anchors);
    }
    moved[movers] = unmoved;
    for (uint32_t k = 0; k < w->model.cloth_count; k++)
        cloth_jumps[k] = moved[carriers[k]];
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
    bool any_jumps = false;
    const size_t movers = s->colliders.count + s->pins.count;
    for (size_t k = 0; is_due && k < movers; k++) {
        const mover m = mover_at(w, k);
        any_jumps |= jumps(&m);
    }
    for (size_t k = 0; !any_jumps && k < movers; k++) {
        const mover m = mover_at(w, k);
        *m.last_move = move_of(&m, settings->cut_count > 0);
    }
    pool scratch = {0};
    const tela_status status = any_jumps ? cut(w, &scratch) : TELA_OK;
    pool_free(&scratch);
    return status;
}
