#include "sim/contact/filter_contact.h"

#include "sim/collision/sdf.h"
#include "sim/contact/last_load.h"

// Below this speed, m/s, friction resists a change of direction no harder.
#define SLOWEST_SLIP 1e-6

// With full hysteresis, a particle sticks against this much more than Coulomb's limit.
#define STICK_HYSTERESIS 0.05

// The filter lets go of a particle that a penalty presses with more than this, in m/s^2, and takes
// it back at a quarter of that.
#define MAX_HELD_LOAD 3000

// An impulse may have lifted a particle that the filter holds. From further out than this share of
// its gap it must land anew, or it would be snatched back through whatever lies beneath it.
#define MAX_LIFT 0.1

#define STANDARD_GRAVITY 9.81 // m/s^2

#define NO_FILTER_CONTACT ((filter_contact){.mode = FILTER_FREE})

// ---- One particle ------------------------------------------------------------------------------

typedef struct approach {
    uint32_t collider;
    sdf_sample end;  // in the world's frame
    double gap;      // m wanted
    double distance; // m at the start
    double least;    // m allowed at the end
} approach;

// A path stays at least this far from the collider, which lies behind its tangent plane at the
// start.
HELPER double path_clearance(const collider_geometry *o, vec3 from, vec3 to)
{
    const vec3 start = pose_undo(&o->from, from);
    const sdf_sample near = sdf_sample_at(o->shape, start);
    return near.distance + min_d(vec3_dot(near.normal, vec3_sub(pose_undo(&o->to, to), start)), 0);
}

HELPER approach approach_to(const trial *t, uint32_t i, uint32_t index)
{
    const collider_geometry *o = &t->colliders[index];
    const collider_shape *c = o->shape;
    const vec3 start = pose_undo(&o->from, t->x[i]);
    const sdf_sample end = sdf_separating_plane(c, start, pose_undo(&o->to, t->next_x[i]));
    const double gap = collider_gap(o, particle_material(t->model, i)->thickness);
    const double distance = sdf_sample_at(c, start).distance;
    return (approach){index,
                      {end.distance, mat3_apply(o->to.rotation, end.normal)},
                      gap,
                      distance,
                      recovered_gap(distance, gap, t->h)};
}

// How far a particle gets from the first of its slice, and its thickness.
typedef struct slice_reach {
    double squared_distance, thickness;
} slice_reach;

HELPER slice_reach extent_of(const trial *t, uint32_t i)
{
    const uint32_t first = i - t->model->rows[i] % SLICE;
    const vec3 a = vec3_sub(t->x[i], t->x[first]), b = vec3_sub(t->next_x[i], t->next_x[first]);
    return (slice_reach){max_d(vec3_dot(a, a), vec3_dot(b, b)),
                         particle_material(t->model, i)->thickness};
}

// The colliders that any particle of a slice may reach: bit k stands for those numbered k
// modulo 64.
HELPER uint64_t within_reach(const trial *t, span particles, LOCAL const slice_reach *extents)
{
    const vec3 start = t->x[particles.first];
    const vec3 end = t->next_x[particles.first];
    double spread = 0;
    double thickness = 0;
    for (uint32_t k = 0; k < particles.end - particles.first; k++) {
        spread = max_d(spread, extents[k].squared_distance);
        thickness = max_d(thickness, extents[k].thickness);
    }
    uint64_t near = 0;
    for (uint32_t index = 0; index < t->collider_count; index++) {
        const collider_shape *c = t->colliders[index].shape;
        if (c->kind != TELA_MESH &&
            path_clearance(&t->colliders[index], start, end) < sqrt(spread) + thickness + c->offset)
            near |= (uint64_t)1 << index % 64;
    }
    return near;
}

// The collider that the particle is heading deepest into, if any.
HELPER bool find_approach(const trial *t, uint64_t near, uint32_t i, approach *deepest)
{
    double most = 0;
    for (uint32_t index = 0; near && index < t->collider_count; index++) {
        const collider_shape *c = t->colliders[index].shape;
        if (!(near >> index % 64 & 1) || c->kind == TELA_MESH ||
            path_clearance(&t->colliders[index], t->x[i], t->next_x[i]) >
                collider_gap(&t->colliders[index], particle_material(t->model, i)->thickness))
            continue;
        const approach a = approach_to(t, i, index);
        const double depth = a.least - a.end.distance;
        if (depth > most) {
            most = depth;
            *deepest = a;
        }
    }
    return most > 0;
}

// Whether another analytic collider faces the one that is approached, with no room between them
// for their gaps.
HELPER bool is_opposed(const trial *t, uint64_t near, uint32_t i, const approach *a)
{
    for (uint32_t index = 0; index < t->collider_count; index++) {
        if (index == a->collider || !(near >> index % 64 & 1) ||
            t->colliders[index].shape->kind == TELA_MESH)
            continue;
        const approach b = approach_to(t, i, index);
        if (vec3_dot(a->end.normal, b.end.normal) < OPPOSED_COSINE &&
            a->end.distance + b.end.distance < 1.01 * (a->gap + b.gap))
            return true;
    }
    return false;
}

// A piece that is smaller than its bending length, (B / density g)^(1/3), is left to penalties. It
// is nearly rigid, and the filter would move single particles of it whatever that took, and so bend
// it with energy that it never had.
HELPER bool is_plate(const trial *t, uint32_t i)
{
    GLOBAL const tela_material *m = particle_material(t->model, i);
    const double radius = t->model->pieces[t->model->particle_piece[i]].radius;
    return radius * radius * radius * m->density * STANDARD_GRAVITY < max_d(m->bend[0], m->bend[1]);
}

// Penalties cannot draw a particle out of a collider, so one that is inside is left to them only
// if there is no room outside.
HELPER bool is_squeezed(const trial *t, uint64_t near, uint32_t i, bool was_held)
{
    GLOBAL const last_load *last = &t->state->last_loads[i];
    const bool loaded = last->normal_force > t->model->mass[i] * MAX_HELD_LOAD / (was_held ? 1 : 4);
    bool is_free_plate = is_plate(t, i);
    for (uint32_t index = 0; near && index < t->collider_count; index++) {
        if (!loaded && !is_free_plate && t->collider_count < 2)
            break;
        if (!(near >> index % 64 & 1) || t->colliders[index].shape->kind == TELA_MESH)
            continue;
        const approach a = approach_to(t, i, index);
        const bool inside = a.distance <= TOUCHING;
        is_free_plate &= !inside;
        if (a.end.distance < 1.01 * a.gap &&
            ((loaded && !inside) || last_load_blocks(last, a.end.normal) ||
             is_opposed(t, inside ? UINT64_MAX : near, i, &a)))
            return true;
    }
    return is_free_plate;
}

// The velocity of the collider, where the particle starts.
HELPER vec3 carried_by(const trial *t, uint32_t i, uint32_t index)
{
    return vec3_scale(1 / t->h, vec3_sub(collider_carry(&t->colliders[index], t->x[i]), t->x[i]));
}

HELPER void prescribe_velocity(const trial *t, uint32_t i, const approach *a, filter_contact *s)
{
    const double speed =
        vec3_dot(a->end.normal, t->next_v[i]) + (a->least - a->end.distance) / t->h;
    s->collider = a->collider;
    s->normal = a->end.normal;
    s->velocity = vec3_mad(vec3_reject(carried_by(t, i, a->collider), s->normal), speed, s->normal);
}

HELPER double surface_friction(const trial *t, const filter_contact *s)
{
    return t->colliders[s->collider].friction;
}

HELPER vec3 slip_velocity(const trial *t, uint32_t i, const filter_contact *s)
{
    return vec3_reject(vec3_sub(t->next_v[i], s->velocity), s->normal);
}

// Moves the guess onto the surface, so that the broad phase sees the particle where it will
// be.
HELPER void project_guess(const trial *t, uint32_t i, const filter_contact *s)
{
    const double change = vec3_dot(s->normal, vec3_sub(s->velocity, t->next_v[i]));
    t->next_v[i] = vec3_mad(t->next_v[i], change, s->normal);
    t->next_x[i] = vec3_mad(t->x[i], t->h, t->next_v[i]);
}

// A particle that lands is judged as if it were alone.
HELPER filter_contact land(const trial *t, uint32_t i, const approach *a)
{
    filter_contact s = NO_FILTER_CONTACT;
    prescribe_velocity(t, i, a, &s);
    const double stopped = vec3_dot(s.normal, vec3_sub(s.velocity, t->next_v[i]));
    const vec3 slip = slip_velocity(t, i, &s);
    s.normal_force = max_d(stopped, 0) * t->model->mass[i] / t->interval;
    s.slip = vec3_unit(slip);
    s.mode = vec3_length(slip) < surface_friction(t, &s) * stopped ? FILTER_STICKS : FILTER_SLIDES;
    project_guess(t, i, &s);
    return s;
}

// A slide that is just starting may be slower than the change of its surface's velocity in a step,
// which would then pass for its direction. So where friction could stop the one and follow the
// other, the guess keeps the last slip.
HELPER void keep_slip(const trial *t, uint32_t i, const filter_contact *last,
                      const filter_contact *s)
{
    const vec3 slip = vec3_reject(vec3_sub(t->v[i], last->velocity), last->normal);
    const double change =
        vec3_length(vec3_reject(vec3_sub(s->velocity, last->velocity), s->normal));
    if (!t->colliders[s->collider].still &&
        vec3_length(slip) + change <
            t->h * surface_friction(t, s) * s->normal_force / t->model->mass[i])
        t->next_v[i] = vec3_add(s->velocity, slip);
}

HELPER filter_contact predict_particle(const trial *t, uint64_t near, uint32_t i,
                                       const filter_contact *last)
{
    if (t->pinned[i])
        return NO_FILTER_CONTACT;
    if (last->mode != FILTER_FREE) {
        const approach a = approach_to(t, i, last->collider);
        if (a.distance < a.gap + min_d(MAX_LIFT * a.gap, t->h * RECOVERY_SPEED) &&
            a.end.distance < a.gap + particle_material(t->model, i)->thickness) {
            filter_contact s = *last;
            prescribe_velocity(t, i, &a, &s);
            s.slip = vec3_unit(vec3_reject(s.slip, s.normal));
            keep_slip(t, i, last, &s);
            project_guess(t, i, &s);
            return s;
        }
    }
    approach a = {0};
    return find_approach(t, near, i, &a) ? land(t, i, &a) : NO_FILTER_CONTACT;
}

typedef struct sliding_friction {
    vec3 force;
    sym3 drag; // N s/m
} sliding_friction;

// Sliding friction has a fixed size, so it is truly stiff only against a change of direction. But
// particles on the edge of sticking would throw each other to and fro for ever. So one whose slide
// has turned back gets hysteresis: it sticks a little harder, and starts again against a drag,
// which can do no work. While a piece has such particles or takes an impact, any of its slides that
// friction could stop within the step is a drag too.
HELPER sliding_friction friction_at(const filter_work *work, uint32_t i, const filter_contact *s,
                                    vec3 slip)
{
    const trial *t = work->trial;
    const double friction = surface_friction(t, s) * s->normal_force;
    const vec3 across = vec3_cross(s->normal, s->slip);
    const double drag = friction / max_d(vec3_length(slip), SLOWEST_SLIP);
    const bool chatters = work->of_pieces[t->model->particle_piece[i]].chatters;
    const double stoppable = chatters ? min_d(drag * t->h / t->model->mass[i], 1) : 0;
    const double along = max_d(s->stick_hysteresis, stoppable);
    // The drag counts from the guess, but not from one that slips backwards, or it would hold that.
    const double resisting = friction + along * drag * min_d(vec3_dot(slip, s->slip), 0);
    return (sliding_friction){
        vec3_mad(vec3_scale(-resisting, s->slip), -drag * vec3_dot(slip, across), across),
        sym3_add_outer(sym3_add_outer(sym3_identity(0), drag, across), along * drag, s->slip)};
}

HELPER void constrain_particle(const filter_work *work, uint32_t i, const filter_contact *s)
{
    const trial *t = work->trial;
    const vec3 change = vec3_sub(s->velocity, t->next_v[i]);
    if (s->mode == FILTER_STICKS) {
        trial_constrain(t, i, (vec3){0, 0, 0}, true, change);
        return;
    }
    trial_constrain(t, i, s->normal, false, vec3_scale(vec3_dot(change, s->normal), s->normal));
    const sliding_friction friction = friction_at(work, i, s, slip_velocity(t, i, s));
    trial_add_force(t, i, friction.force);
    trial_add_stiffness(t, i, 1 / t->h, friction.drag);
}

PORTABLE vec3 filter_applied_impulse(const filter_work *work, uint32_t i)
{
    const trial *t = work->trial;
    const filter_contact s = t->state->next_filter_contacts[i];
    const vec3 held = vec3_scale(-1, trial_get(t, t->system->residual, i));
    if (s.mode == FILTER_STICKS)
        return held;
    const vec3 change = vec3_reject(trial_get(t, t->system->solution, i), s.normal);
    const sliding_friction friction =
        friction_at(work, i, &s, vec3_sub(slip_velocity(t, i, &s), change));
    return vec3_mad(vec3_scale(vec3_dot(held, s.normal), s.normal), t->h,
                    vec3_sub(friction.force, sym3_apply(friction.drag, change)));
}

HELPER void review_friction(const trial *t, uint32_t i, filter_contact *s, contact_residual *m)
{
    const vec3 impulse = vec3_scale(-1, trial_get(t, t->system->residual, i));
    const double pressed = vec3_dot(impulse, s->normal);
    const vec3 sideways = vec3_reject(impulse, s->normal);
    const double friction = surface_friction(t, s);
    if (s->mode == FILTER_SLIDES) { // half of what the other slides take out is set against it
        const double back = -vec3_dot(s->slip, slip_velocity(t, i, s));
        m->false_work += t->h * friction * s->normal_force * max_d(back, back / 2);
    }
    if (pressed < 0 && s->mode == FILTER_STICKS && (t->iteration > 0 || t->rests) &&
        vec3_length(sideways) > -pressed) {
        // In taut cloth it may be friction that lifts it, and if let go it would only land again.
        // But a step's first solve must let go of what a moving collider leaves behind.
        m->impulse += vec3_length(sideways);
        s->mode = FILTER_SLIDES;
        s->slip = vec3_unit(vec3_scale(-1, sideways));
    } else if (pressed < 0) {
        // To let go in a later solve would keep the contacts changing, for the sake of little.
        const vec3 surface = carried_by(t, i, s->collider);
        const double closing = max_d(vec3_dot(s->normal, vec3_sub(surface, s->velocity)), 0);
        if (t->iteration > 0 && closing * t->h < TOUCHING) {
            s->normal_force = 0;
            return;
        }
        m->false_work -= pressed * closing;
        m->impulse += s->mode == FILTER_STICKS ? vec3_length(impulse) : -pressed;
        s->mode = FILTER_FREE;
    } else if (s->mode == FILTER_STICKS) {
        if (vec3_length(sideways) >
            (1 + STICK_HYSTERESIS * s->stick_hysteresis) * friction * pressed) {
            m->impulse += vec3_length(sideways) - friction * pressed;
            s->mode = FILTER_SLIDES;
            s->slip = vec3_unit(vec3_scale(-1, sideways));
        }
    } else {
        const vec3 slip = slip_velocity(t, i, s);
        m->impulse += friction * fabs(pressed - t->h * s->normal_force);
        s->stick_hysteresis /= 4;
        if (vec3_dot(slip, s->slip) < 0 && friction > 0) {
            s->stick_hysteresis = 1;
            m->impulse += t->model->mass[i] * vec3_length(slip);
            s->mode = FILTER_STICKS;
        }
        s->slip = vec3_unit(slip);
    }
    s->normal_force = max_d(pressed, 0) / t->h;
}

HELPER bool is_chattering(const trial *t, uint32_t i, const filter_contact *s)
{
    const bool lands = t->state->filter_contacts[i].mode == FILTER_FREE && t->state->last_step > 0;
    return s->mode != FILTER_FREE && (lands || s->stick_hysteresis > 0.01);
}

HELPER void review_particle(const trial *t, uint64_t near, uint32_t i, filter_contact *s,
                            contact_residual *m)
{
    approach a = {0};
    if (s->mode != FILTER_FREE) {
        review_friction(t, i, s, m);
    } else if (!t->pinned[i] && find_approach(t, near, i, &a)) {
        *s = land(t, i, &a);
        m->impulse += t->h * s->normal_force;
        m->moved = true;
        m->deep |= a.end.distance < a.least - 0.75 * a.gap;
    }
}

// ---- All of them -------------------------------------------------------------------------------

typedef struct chunk_contacts {
    uint64_t near[CHUNK_SLICES];
    slice_reach extents[CHUNK];        // by row
    contact_residual residuals[CHUNK]; // likewise
} chunk_contacts;

HELPER void find_near(const trial *t, uint32_t chunk, LOCAL chunk_contacts *all)
{
    FOR_EACH (i, chunk_particles(t->model, chunk))
        all->extents[t->model->rows[i] % CHUNK] = extent_of(t, i);
    SYNC();
    FOR_EACH (slice, chunk_slices(t->model, chunk))
        all->near[slice % CHUNK_SLICES] =
            within_reach(t, slice_particles(t->model, slice),
                         all->extents + (size_t)(slice % CHUNK_SLICES) * SLICE);
}

// Into each slice's first row.
HELPER void sum_slices(const model *m, uint32_t chunk, LOCAL chunk_contacts *all)
{
    FOR_EACH (slice, chunk_slices(m, chunk)) {
        LOCAL contact_residual *own = all->residuals + (size_t)(slice % CHUNK_SLICES) * SLICE;
        const span particles = slice_particles(m, slice);
        contact_residual sum = {0};
        for (uint32_t k = 0; k < particles.end - particles.first; k++)
            sum = residual_sum(sum, own[k]);
        *own = sum;
    }
}

HELPER void sum_residuals(const filter_work *work, uint32_t chunk, LOCAL const chunk_contacts *all)
{
    const model *m = work->trial->model;
    FOR_EACH (k, chunk_pieces(m, chunk)) {
        contact_residual sum = {0};
        FOR_SPAN (slice, span_within(m->pieces[k].slices, chunk_slices(m, chunk)))
            sum = residual_sum(sum, all->residuals[(size_t)(slice % CHUNK_SLICES) * SLICE]);
        work->partials[chunk + k] = sum;
    }
}

PASS(predict_filter)
{
    SHARED chunk_contacts all;
    const filter_work *work = CONTEXT(filter_work);
    const trial *t = work->trial;
    find_near(t, GROUP, &all);
    SYNC();
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        const uint32_t place = t->model->rows[i] % CHUNK;
        const uint64_t near = all.near[place / SLICE];
        const filter_contact last = t->state->filter_contacts[i];
        work->squeezed[i] =
            (work->yields && work->yields[i]) || is_squeezed(t, near, i, last.mode != FILTER_FREE);
        const filter_contact s =
            work->squeezed[i] ? NO_FILTER_CONTACT : predict_particle(t, near, i, &last);
        t->state->next_filter_contacts[i] = s;
        all.residuals[place] = (contact_residual){.chatters = is_chattering(t, i, &s)};
    }
    SYNC();
    sum_slices(t->model, GROUP, &all);
    SYNC();
    sum_residuals(work, GROUP, &all);
}

PASS(constrain_filter)
{
    const filter_work *work = CONTEXT(filter_work);
    const trial *t = work->trial;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        if (t->state->next_filter_contacts[i].mode != FILTER_FREE) {
            const filter_contact s = t->state->next_filter_contacts[i];
            constrain_particle(work, i, &s);
        }
    }
}

PASS(review_filter)
{
    SHARED chunk_contacts all;
    const filter_work *work = CONTEXT(filter_work);
    const trial *t = work->trial;
    find_near(t, GROUP, &all);
    SYNC();
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        const uint32_t place = t->model->rows[i] % CHUNK;
        const uint64_t near = all.near[place / SLICE];
        GLOBAL filter_contact *kept = &t->state->next_filter_contacts[i];
        contact_residual m = {0};
        if (!work->squeezed[i] && (near || kept->mode != FILTER_FREE)) {
            filter_contact s = *kept;
            review_particle(t, near, i, &s, &m);
            m.chatters = is_chattering(t, i, &s);
            m.held = s.mode != FILTER_FREE;
            *kept = s;
        }
        all.residuals[place] = m;
    }
    SYNC();
    sum_slices(t->model, GROUP, &all);
    SYNC();
    sum_residuals(work, GROUP, &all);
}
