// The passes of momentum.h.
#include "sim/step/passes.h"

HELPER GLOBAL island_motion *island_of(const step_sums *s, uint32_t piece_index)
{
    return &s->islands[s->trial->system->pieces[piece_index].island];
}

HELPER GLOBAL const island_motion *slice_island(const step_sums *s, uint32_t slice)
{
    return island_of(s, s->trial->system->slice_piece[slice]);
}

HELPER span own_islands(const step_sums *s, uint32_t index)
{
    return span_of(index, CHUNK, s->trial->system->island_count);
}

// ---- What holds an island ----------------------------------------------------------------------

HELPER hold_pair stronger(hold_pair a, hold_pair b)
{
    return (hold_pair){a.now > b.now ? a.now : b.now, a.last > b.last ? a.last : b.last};
}

HELPER hold_pair holds_of(const trial *t, uint32_t slice)
{
    hold_pair all = {HOLD_NONE, HOLD_NONE};
    FOR_SPAN (i, slice_particles(t->model, slice))
        all = stronger(all, (hold_pair){t->state->holds[i], t->state->last_holds[i]});
    return all;
}

PASS(find_holds)
{
    const step_sums *s = CONTEXT(step_sums);
    SUM_SEGMENT(s->trial->model, hold_pair, s->segment_holds[GROUP], slice,
                holds_of(s->trial, slice), stronger)
}

PASS(begin_islands)
{
    const step_sums *s = CONTEXT(step_sums);
    const trial *t = s->trial;
    FOR_EACH (index, own_islands(s, GROUP)) {
        hold_pair all = {HOLD_NONE, HOLD_NONE};
        FOR_ISLAND_PIECES (k, t->system, index)
            FOR_SPAN (n, t->model->pieces[k].segments)
                all = stronger(all, s->segment_holds[n]);
        s->islands[index].hold = all;
        s->islands[index].origin =
            t->next_x[t->model->pieces[t->system->islands[index].first_piece].particles.first];
    }
}

// ---- Velocities --------------------------------------------------------------------------------

HELPER void add_particle(const step_sums *s, GLOBAL const island_motion *p, uint32_t i,
                         momentum_sums *sums)
{
    const trial *t = s->trial;
    const uint32_t row = t->model->rows[i];
    const double mass = t->model->mass[i], inertia = real_get(s->forces->mass, row);
    const double carried =
        p->hold.now == HOLD_NONE ? inertia - mass * t->h / t->interval : 0; // by theta
    const vec3 u = t->next_v[i];
    const vec3 x = vec3_sub(t->next_x[i], p->origin), change = vec3_sub(u, t->v[i]);
    const double past = p->hold.now == HOLD_NONE ? mass * t->h * (double)t->state->theta[i] : 0;
    const vec3 lack = vec3_mad(vec3_mad(row_get(t->system->residual, row), carried, change), -past,
                               t->state->acceleration[i]);
    sym3 own;
    for (size_t k = 0; k < SYMMETRIC_FIELDS; k++)
        own.m[k] = real_get(t->system->mass, sliced(row, SYMMETRIC_FIELDS) + k * SLICE) -
                   (k < 3 ? carried : 0);
    const double weight = sym3_trace(own) - 2 * (inertia - carried);
    sums->impulse = vec3_add(sums->impulse, lack);
    sums->torque = vec3_add(sums->torque, vec3_cross(x, lack));
    sums->blocks = sym3_add(sums->blocks, own);
    sums->weight += weight;
    sums->first = vec3_mad(sums->first, weight, x);
    sums->second = sym3_add_outer(sums->second, weight, x);
    sums->mass += mass;
    sums->momentum = vec3_mad(sums->momentum, mass, u);
    sums->change = vec3_mad(sums->change, mass, change);
    sums->sweep = vec3_mad(sums->sweep, mass, vec3_cross(u, change));
}

HELPER momentum_sums add_momenta(momentum_sums a, momentum_sums b)
{
    return (momentum_sums){vec3_add(a.impulse, b.impulse),
                           vec3_add(a.torque, b.torque),
                           sym3_add(a.blocks, b.blocks),
                           a.weight + b.weight,
                           vec3_add(a.first, b.first),
                           sym3_add(a.second, b.second),
                           a.mass + b.mass,
                           vec3_add(a.momentum, b.momentum),
                           vec3_add(a.change, b.change),
                           vec3_add(a.sweep, b.sweep)};
}

HELPER momentum_sums momentum_of(const step_sums *s, uint32_t slice)
{
    momentum_sums sums = {0};
    FOR_SPAN (i, slice_particles(s->trial->model, slice))
        add_particle(s, slice_island(s, slice), i, &sums);
    return sums;
}

PASS(sum_momenta)
{
    const step_sums *s = CONTEXT(step_sums);
    const model *m = s->trial->model;
    if (island_of(s, m->segment_piece[GROUP])->hold.now == HOLD_FILTER)
        return;
    SUM_SEGMENT(m, momentum_sums, s->momenta[GROUP], slice, momentum_of(s, slice), add_momenta)
}

HELPER momentum_sums sum_island(const step_sums *s, uint32_t index)
{
    momentum_sums all = {0};
    FOR_ISLAND_PIECES (k, s->trial->system, index)
        FOR_SPAN (n, s->trial->model->pieces[k].segments)
            all = add_momenta(all, s->momenta[n]);
    return all;
}

// The forces act at the step's end, but the angular momentum is of its start; `sweep` is the
// difference.
HELPER void finish_island(const trial *t, momentum_sums all, GLOBAL island_motion *own)
{
    const bool is_free = own->hold.now == HOLD_NONE;
    const vec3 centre = vec3_scale(1 / all.weight, all.first);
    const vec3 sweep = vec3_mad(all.sweep, -1 / all.mass, vec3_cross(all.momentum, all.change));
    const vec3 torque = vec3_mad(vec3_sub(all.torque, vec3_cross(centre, all.impulse)),
                                 is_free ? t->h * t->h / t->interval : 0, sweep);
    const double inertia = sym3_trace(all.second) - all.weight * vec3_dot(centre, centre);
    vec3 shift = sym3_solve(all.blocks, all.impulse);
    own->spin = vec3_scale(1 / inertia, torque);
    own->free_acceleration = vec3_scale(1 / t->interval, vec3_mad(shift, 1 / all.mass, all.change));
    // v is the mean over the last step, and what was held then has been falling only since its end.
    if (is_free && own->hold.last != HOLD_NONE)
        shift = vec3_mad(shift, -t->state->last_step / 2, t->gravity);
    own->shift = vec3_sub(shift, vec3_cross(own->spin, centre));
}

PASS(finish_islands)
{
    const step_sums *s = CONTEXT(step_sums);
    FOR_EACH (index, own_islands(s, GROUP))
        if (s->islands[index].hold.now != HOLD_FILTER)
            finish_island(s->trial, sum_island(s, index), &s->islands[index]);
}

PASS(correct_rows)
{
    const step_sums *s = CONTEXT(step_sums);
    const trial *t = s->trial;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        GLOBAL const island_motion *p = island_of(s, t->model->particle_piece[i]);
        if (p->hold.now == HOLD_FILTER)
            continue;
        const vec3 turn = vec3_cross(p->spin, vec3_sub(t->next_x[i], p->origin));
        t->next_v[i] = vec3_add(t->next_v[i], vec3_add(p->shift, turn));
        t->next_x[i] = vec3_mad(t->x[i], t->h, t->next_v[i]);
    }
}

// ---- Accelerations -----------------------------------------------------------------------------

HELPER vec3 lacking_force_of(const step_sums *s, uint32_t slice)
{
    const trial *t = s->trial;
    double mass = 0;
    FOR_SPAN (i, slice_particles(t->model, slice))
        mass += t->model->mass[i];
    vec3 lack = vec3_scale(mass, slice_island(s, slice)->free_acceleration);
    FOR_SPAN (i, slice_particles(t->model, slice))
        lack = vec3_mad(lack, -t->model->mass[i], t->state->acceleration[i]);
    return lack;
}

PASS(sum_lacking_forces)
{
    const step_sums *s = CONTEXT(step_sums);
    const model *m = s->trial->model;
    if (island_of(s, m->segment_piece[GROUP])->hold.now != HOLD_NONE)
        return;
    SUM_SEGMENT(m, vec3, s->momenta[GROUP].impulse, slice, lacking_force_of(s, slice), vec3_add)
}

PASS(share_lacking_forces)
{
    const step_sums *s = CONTEXT(step_sums);
    FOR_EACH (index, own_islands(s, GROUP)) {
        if (s->islands[index].hold.now == HOLD_NONE) {
            const momentum_sums all = sum_island(s, index);
            s->islands[index].shift = vec3_scale(1 / all.mass, all.impulse);
        }
    }
}

PASS(shift_accelerations)
{
    const step_sums *s = CONTEXT(step_sums);
    const trial *t = s->trial;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        GLOBAL const island_motion *p = island_of(s, t->model->particle_piece[i]);
        if (p->hold.now == HOLD_NONE)
            t->state->acceleration[i] = vec3_add(t->state->acceleration[i], p->shift);
    }
}
