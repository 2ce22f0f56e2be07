#include "sim/contact/carry.h"

#include "sim/contact/last_load.h"

// A push must come to this share of the cloth's thickness within the step, and have this cosine
// with the normal.
#define LEAST_PUSH 0.25
#define LEAST_COSINE 0.7
// m/s. Newton's method must be able to undo it where the guess is wrong.
#define GREATEST_JUMP 2

// The filter sees to analytic colliders.
HELPER bool leans_on_mesh(const trial *t, uint32_t i)
{
    GLOBAL const last_load *b = &t->state->last_loads[i];
    return last_load_leans(b) && b->layers == 0 &&
           t->colliders[b->on.collider].shape->kind == TELA_MESH;
}

HELPER vec3 jump_at(const trial *t, uint32_t i)
{
    GLOBAL const last_load *b = &t->state->last_loads[i];
    const vec3 last = {b->velocity[0], b->velocity[1], b->velocity[2]};
    const vec3 jump = vec3_sub(surface_velocity(t, b->on, t->x[i]), last);
    return vec3_scale(GREATEST_JUMP / max_d(vec3_length(jump), GREATEST_JUMP), jump);
}

HELPER bool is_pushed(const trial *t, uint32_t i)
{
    if (t->pinned[i] || !leans_on_mesh(t, i))
        return false;
    const vec3 jump = jump_at(t, i);
    const double push = vec3_dot(jump, t->state->last_loads[i].normal);
    return push > LEAST_COSINE * vec3_length(jump) &&
           t->h * push > LEAST_PUSH * particle_material(t->model, i)->thickness;
}

PASS(find_pushed)
{
    const carry_work *c = CONTEXT(carry_work);
    const trial *t = c->trial;
    bool found = false;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        GLOBAL carried *own = &c->all[t->model->rows[i]];
        own->ring = is_pushed(t, i);
        if (own->ring)
            own->jump = jump_at(t, i);
        found = found || own->ring;
    }
    if (found)
        word_swap(c->any_pushed, 1U);
}

// A particle that is reached takes the jump of its own collider, or else its neighbours' mean. A
// closed fan may end with its first neighbour again.
PASS(reach_next_ring)
{
    const carry_work *c = CONTEXT(carry_work);
    const trial *t = c->trial;
    GLOBAL const sparse_part *edges = &t->system->parts[PART_EDGE];
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        const uint32_t row = t->model->rows[i];
        if (t->pinned[i] || word_read(&c->all[row].ring))
            continue;
        GLOBAL const uint32_t *columns = edges->column + row % SLICE;
        const span slots = {edges->start[row / SLICE], edges->start[row / SLICE + 1]};
        vec3 sum = {0, 0, 0};
        uint32_t count = 0;
        FOR_SPAN (slot, slots) {
            const uint32_t other = columns[(size_t)slot * SLICE];
            const uint32_t ring = word_read(&c->all[other].ring);
            if (ring > 0 && ring < c->ring &&
                (slot == slots.first || other != columns[(size_t)slots.first * SLICE])) {
                sum = vec3_add(sum, c->all[other].jump);
                count++;
            }
        }
        if (count > 0) {
            c->all[row].jump = leans_on_mesh(t, i) ? jump_at(t, i) : vec3_scale(1.0 / count, sum);
            word_swap(&c->all[row].ring, c->ring);
        }
    }
}

PASS(add_jumps)
{
    const carry_work *c = CONTEXT(carry_work);
    const trial *t = c->trial;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        GLOBAL const carried *own = &c->all[t->model->rows[i]];
        if (own->ring) {
            t->next_v[i] = vec3_add(t->next_v[i], own->jump);
            t->next_x[i] = vec3_mad(t->x[i], t->h, t->next_v[i]);
        }
    }
}
