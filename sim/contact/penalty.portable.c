#include "sim/contact/penalty.h"

#include "sim/contact/barrier.h"

// The law is linearized no deeper than a hundredth of the gap, which CCD calls a crossing. This is
// its r there.
#define DEEPEST_ROOT 9
// m/s. Cloth is drawn back through cloth quickly, before the two can fall into common folds.
#define UNTANGLING_SPEED 1.5
// A slide is slow if friction could stop it within this many steps.
#define SLOW_SLIDE 2
// s, times the stiffness. It limits how fast a penalty can throw its pair apart.
#define DAMPING 1e-3

// The mean mass of the lighter side's particles. It does not depend on where the pair touches, so
// the force has an energy.
HELPER double particle_mass(const trial *t, const contact_point *c)
{
    GLOBAL const double *mass = t->model->mass;
    const uint32_t *i = c->particles;
    const bool edges = c->kind == EDGE_EDGE;
    const double first = i[0] == NO_PARTICLE ? INFINITY : (mass[i[0]] + mass[i[edges]]) / 2;
    const double second = i[3] == NO_PARTICLE ? INFINITY
                          : edges             ? (mass[i[2]] + mass[i[3]]) / 2
                                              : (mass[i[1]] + mass[i[2]] + mass[i[3]]) / 3;
    return min_d(first, second);
}

// A pair may start a step deeper than its load accounts for: at a tight start, after an impulse, or
// where Newton's method stopped early. The law would throw it apart with energy that it was never
// given. So it keeps only the share of its gap that fits, and regains the rest gradually.
HELPER float fitted_share(const trial *t, double start, double due)
{
    return start < due ? (float)max_d(recovered_gap(max_d(start, 0), due, t->h) / due, FLT_MIN) : 1;
}

// The law is linearized at a force, and not at the guess's distance, where it may be infinite. That
// is Newton's method on d(f), which is convex. The force is the last one, or what it would take to
// stop the pair's own mass besides, but no more than the guess calls for.
HELPER barrier_tangent linearize(const trial *t, const contact_point *c, barrier_law law,
                                 barrier_tangent last, double mass, bool loaded)
{
    if (c->end >= last.distance)
        return loaded ? last : barrier_at_force(law, barrier_force(law, c->end));
    const double stopping = mass / (t->h * t->h) * (last.distance - c->end);
    return barrier_at_force(law, min_d(last.force + stopping, barrier_force(law, c->end)));
}

// A pair that overlaps is beyond the law, and a spring draws it out.
HELPER barrier_tangent recovery_spring(const trial *t, const contact_point *c, barrier_law law,
                                       penalty_history history)
{
    const double stiffness = barrier_at_force(law, history.nearby_force).stiffness;
    const double start = start_distance(c);
    const double goal = c->on.collider == NO_COLLIDER
                            ? min_d(c->gap, start + t->h * UNTANGLING_SPEED)
                            : recovered_gap(start, c->gap, t->h);
    return (barrier_tangent){0, goal, max_d(stiffness, history.least_stiffness)};
}

// Its damping makes it negative for a pair that parts fast.
HELPER double repulsion(const trial *t, const contact_point *c, barrier_tangent at, double gap)
{
    const double closing = min_d(start_distance(c), gap) - c->end;
    return at.force + at.stiffness * (at.distance - c->end + DAMPING / t->h * closing);
}

// Of the pair's slide, in the last step.
HELPER bool gathers_speed(const trial *t, const contact_point *c, vec3 pull)
{
    double along = 0;
    for (int k = 0; k < 4; k++)
        if (c->particles[k] != NO_PARTICLE)
            along -= c->weight[k] * vec3_dot(t->state->acceleration[c->particles[k]], pull);
    return along > 0;
}

// Sliding friction has a fixed size, so it is truly stiff only against a change of direction. But a
// slow slide would then be thrown into reverse, and chatter; so it is treated as a drag, which
// cannot. That acts as inertia would, so a slide that has kept its way and is gathering speed gets
// next to none.
HELPER void add_friction(const trial *t, const contact_point *c, double mass, double stiffness,
                         penalty *s)
{
    const vec3 pull = vec3_reject(vec3_mad(s->anchor, -stiffness, c->motion), c->normal);
    const double size = vec3_length(pull);
    const double limit = s->friction * s->normal_force;
    s->slides = size > limit;
    const double kept = s->slides ? limit / size : 1;
    s->friction_force = vec3_scale(kept, pull);
    s->term.force = vec3_add(s->term.force, s->friction_force);

    const double across = kept * stiffness;
    s->term.stiffness = sym3_add_outer(s->term.stiffness, -across, c->normal);
    for (int k = 0; k < 3; k++)
        s->term.stiffness.m[k] += across;
    // The share of the slip that this friction could stop within the step.
    const double stoppable = across * t->h * t->h / mass;
    if (s->slides) {
        const bool goes_on =
            vec3_dot(s->anchor, pull) > 0.9 * limit * size && gathers_speed(t, c, pull);
        const double drag = min_d(SLOW_SLIDE * stoppable, 1) * (goes_on ? 0.02 : 1);
        s->term.stiffness =
            sym3_add_outer(s->term.stiffness, (drag - 1) * across / (size * size), pull);
    }
}

// A penalty that bears a load stays, even if the guess has its pair parting, as long as the pair
// starts the step within its gap and hardly moves, or slides at the same distance.
HELPER bool stays_in_touch(const contact_point *c)
{
    const double start = start_distance(c);
    return start < c->gap && (vec3_dot(c->motion, c->motion) < c->gap * c->gap / 16 ||
                              fabs(c->end - start) < c->gap / 16);
}

PORTABLE bool penalty_make(const trial *t, const contact_point *c, double friction, double share,
                           penalty_history history, penalty *s)
{
    const double mobility = inverse_mass(t, c), start = start_distance(c);
    const warm_start *previous = history.previous;
    const bool loaded =
        (previous ? previous->normal_force > 0 : history.takes_over) && stays_in_touch(c);
    if (mobility == 0 || c->gap <= TOUCHING)
        return false;
    const double own = particle_mass(t, c);
    // Where the push falls almost wholly on pins, the mass that it meets has no bound.
    const double mass = min_d(1 / mobility, 3 * own);
    s->term.on_collider = c->on.collider != NO_COLLIDER;
    barrier_law law = {share * own, c->gap};
    // A pair that is new takes over from those beside it.
    const double borne =
        previous ? previous->normal_force : min_d(history.nearby_force, barrier_force(law, start));
    const double load = min_d(borne, barrier_force_at_root(law, DEEPEST_ROOT));
    const bool overlaps = c->ccd == CCD_INITIAL_OVERLAP;
    const barrier_tangent due = barrier_at_force(law, load);
    s->gap_kept = previous && previous->gap_kept > 0 ? previous->gap_kept
                                                     : fitted_share(t, start, due.distance);
    law.gap *= s->gap_kept;
    const barrier_tangent last = {load, due.distance * s->gap_kept, due.stiffness / s->gap_kept};
    const barrier_tangent at =
        overlaps ? recovery_spring(t, c, law, history) : linearize(t, c, law, last, mass, loaded);
    const double force = repulsion(t, c, at, overlaps ? at.distance : law.gap);
    if (force <= 0 && !loaded)
        return false;

    for (int k = 0; k < 4; k++) {
        s->term.particles[k] = c->particles[k];
        s->term.weight[k] = c->weight[k];
    }
    s->kind = (uint8_t)c->kind;
    s->normal = c->normal;
    s->friction = (float)friction;
    s->closing = (float)(start - c->end);
    s->on = c->on;
    s->term.force = vec3_scale(force, c->normal);
    s->term.stiffness =
        sym3_add_outer(sym3_identity(0), at.stiffness * (1 + DAMPING / t->h), c->normal);
    if (previous) {
        s->normal_force = load;
        s->anchor = previous->anchor;
    } else {
        // What it bears already, and of the rest what it would if its particles were alone.
        const double yield = 1 + at.stiffness * t->h * (t->h + DAMPING) / mass;
        const double standing = min_d(overlaps ? 0 : load, force);
        s->normal_force = max_d(standing + (force - standing) / yield, 0);
        s->anchor = (vec3){0, 0, 0};
    }
    // A face or an edge that tilts on a point rolls its load to the lower side, which rights it
    // with a moment of f_n d a radian. Left out of the matrix, that would rock it for ever.
    s->term.rocking = (float)(s->normal_force * (c->radius + max_d(at.distance, 0)));
    s->friction_force = (vec3){0, 0, 0};
    s->slides = false;
    if (s->friction > 0)
        add_friction(t, c, mass, at.stiffness, s);
    return true;
}

// m by which the solve has moved its first side past the second.
HELPER vec3 solved_motion(const trial *t, const penalty *s)
{
    vec3 moved = {0, 0, 0};
    for (int k = 0; k < 4; k++) {
        if (s->term.particles[k] != NO_PARTICLE) {
            moved = vec3_mad(moved, t->h * s->term.weight[k],
                             trial_get(t, t->system->solution, s->term.particles[k]));
        }
    }
    return moved;
}

HELPER vec3 force_after(const penalty *s, vec3 moved)
{
    return vec3_sub(s->term.force, sym3_apply(s->term.stiffness, moved));
}

PORTABLE vec3 penalty_applied(const trial *t, const penalty *s)
{
    return force_after(s, solved_motion(t, s));
}

PORTABLE penalty_error penalty_review(const trial *t, penalty *s)
{
    const vec3 moved = solved_motion(t, s), applied = force_after(s, moved);
    const double normal_force = vec3_dot(applied, s->normal);
    s->normal_force = max_d(normal_force, 0);
    const double friction_margin =
        s->friction * s->normal_force - vec3_length(vec3_reject(applied, s->normal));
    return (penalty_error){t->h *
                               (s->normal_force - normal_force +
                                (s->slides ? fabs(friction_margin) : max_d(-friction_margin, 0))),
                           -normal_force * max_d(s->closing - vec3_dot(moved, s->normal), 0)};
}
