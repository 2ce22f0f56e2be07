#include "sim/contact/last_load.h"

#include "sim/contact/filter_contact.h"

PASS(note_filter_loads)
{
    const trial *t = CONTEXT(trial);
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        GLOBAL const filter_contact *s = &t->state->filter_contacts[i];
        last_load b = {0};
        b.on.collider = s->mode == FILTER_FREE ? NO_COLLIDER : s->collider;
        b.normal = s->mode == FILTER_FREE ? b.normal : s->normal;
        t->state->last_loads[i] = b;
    }
}

// A particle leans on a still collider before a moving one, and else on the first.
HELPER bool goes_before(const trial *t, uint32_t index, GLOBAL const last_load *b)
{
    if (!last_load_leans(b))
        return true;
    const bool still = t->colliders[index].still;
    return still != t->colliders[b->on.collider].still ? still : index < b->on.collider;
}

PORTABLE void last_load_add(const trial *t, GLOBAL const penalty *s, int k)
{
    GLOBAL last_load *b = &t->state->last_loads[s->term.particles[k]];
    b->normal_force = max_d(b->normal_force, s->normal_force * fabs(s->term.weight[k]));
    if (s->on.collider != NO_COLLIDER && goes_before(t, s->on.collider, b)) {
        b->on = s->on;
        b->normal = vec3_scale(copysign(1.0, s->term.weight[k]), s->normal);
    }
}

PASS(note_surface_velocities)
{
    const trial *t = CONTEXT(trial);
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        GLOBAL last_load *b = &t->state->last_loads[i];
        if (last_load_leans(b) && !t->colliders[b->on.collider].still) {
            const vec3 v = surface_velocity(t, b->on, t->x[i]);
            for (int axis = 0; axis < 3; axis++)
                b->velocity[axis] = (float)vec3_axis(v, axis);
        }
    }
}

PORTABLE bool last_load_take_support(const trial *t, GLOBAL const penalty *s, int j,
                                     GLOBAL last_load *b)
{
    bool changed = false;
    for (int k = 0; k < 4 && s->on.collider == NO_COLLIDER && s->normal_force > 0; k++) {
        GLOBAL const double *w = s->term.weight;
        GLOBAL const last_load *under = &t->state->last_loads[s->term.particles[k]];
        if (w[j] * w[k] < 0 &&
            last_load_blocks(under, vec3_scale(copysign(1.0, w[k]), s->normal)) &&
            goes_before(t, under->on.collider, b)) {
            b->on = under->on;
            b->normal = under->normal;
            b->layers = under->layers + 1;
            changed = true;
        }
    }
    return changed;
}
