#include "sim/contact/impulses.h"

#include <string.h>

// A pair that would cross is stopped where it started, but between these shares of its gap.
#define MIN_KEPT 0.06
#define MAX_KEPT 0.2

enum { SWEEPS = 16 };

static double height(const trial *t, const contact_point *c)
{
    double sum = 0;
    for (int k = 0; k < 4; k++)
        if (c->particles[k] != NO_PARTICLE)
            sum += c->weight[k] * vec3_dot(c->normal, t->next_x[c->particles[k]]);
    return sum;
}

static bool project(const trial *t, half_space *b, bool *moved)
{
    const double lack = b->least - height(t, &b->pair);
    if (lack < 0.01 * b->pair.gap)
        return false;
    b->impulse += lack / (b->mobility * t->h);
    for (int k = 0; k < 4; k++) {
        const uint32_t i = b->pair.particles[k];
        if (i != NO_PARTICLE && !t->pinned[i]) {
            const double share = b->pair.weight[k] / (t->model->mass[i] * b->mobility);
            move_particle(t, i, vec3_mad(t->next_x[i], share * lack, b->pair.normal), moved);
        }
    }
    return true;
}

// A pair that crosses and yet ends well apart is turning about its nearest points. It is pushed on
// a little further each round, which is why `end` counts for no more than half the kept gap.
bool impulses_apply(half_space_list *all, const trial *t, const contact_point_list *crossing,
                    bool *moved)
{
    memset(moved, 0, t->model->particle_count * sizeof *moved);
    for (size_t n = 0; n < crossing->count; n++) {
        const contact_point *c = &crossing->items[n];
        const double kept = clamp(start_distance(c), MIN_KEPT * c->gap, MAX_KEPT * c->gap);
        double lightest = INFINITY;
        for (int k = 0; k < 4; k++) {
            if (c->particles[k] != NO_PARTICLE) {
                moved[c->particles[k]] = true; // so that it is looked at again in any case
                lightest = min_d(lightest, t->model->mass[c->particles[k]]);
            }
        }
        // Where the push falls almost wholly on pins, the others would have to be flung away.
        const half_space b = {*c, height(t, c) + kept - min_d(c->end, kept / 2), inverse_mass(t, c),
                              0};
        if (b.mobility * lightest > 1e-3 && !LIST_PUSH(all, b))
            return false;
    }
    bool pushed = true;
    for (int k = 0; pushed && k < SWEEPS; k++) {
        pushed = false;
        for (size_t n = 0; n < all->count; n++)
            pushed |= project(t, &all->items[n], moved);
    }
    return true;
}
