#include "sim/contact/pair_response.h"

#include "sim/collision/inside_test.h"
#include "sim/contact/duplicates.h"
#include "sim/contact/last_load.h"
#include "sim/contact/pinch.h"

HELPER double nearby_force(const trial *t, const contact_point *found)
{
    double normal_force = 0;
    for (int k = 0; k < 4; k++) {
        if (found->particles[k] != NO_PARTICLE) {
            normal_force =
                max_d(normal_force, t->state->last_loads[found->particles[k]].normal_force);
        }
    }
    return normal_force;
}

HELPER double friction_of(const trial *t, const swept_pair *c)
{
    if (c->collider != NO_COLLIDER)
        return t->colliders[c->collider].friction;
    return (particle_material(t->model, c->particles[0])->friction +
            particle_material(t->model, c->particles[3])->friction) /
           2;
}

PORTABLE SELDOM pair_response respond_to_pair(const pair_rules *r, const swept_pair *pair,
                                              const warm_start *previous, contact_point *found,
                                              penalty *made)
{
    const trial *t = r->trial;
    pair_response done = {false};
    const bool takes_over = !previous && r->pass == PASS_PREDICT && pair->kind == VERTEX_FACE &&
                            pair->particles[0] != NO_PARTICLE &&
                            t->state->last_loads[pair->particles[0]].normal_force > 0;
    if (!narrow_phase(r->meshes, pair, takes_over || (previous && previous->normal_force > 0),
                      found))
        return done;
    const double share =
        r->pass == PASS_VERIFY ? 0 : pair_share(t, &r->fans, pair, found, previous);
    done.is_suspect = found->ccd != CCD_MISS;
    if (share == 0 && !done.is_suspect)
        return done;
    const bool forced = tangle_is_forced(r->tangle, found);
    if (tangle_skips_pair(r->tangle, pair, found->normal)) {
        done.is_let_through = forced;
        return done;
    }
    // A penalty of this step was not inside the body when it was made.
    const bool known = previous && r->pass == PASS_REVIEW && !done.is_suspect;
    const sides_seen seen = known ? SEEN_OUTSIDE : surface_point_sides(t->colliders, found->on);
    if (seen == SEEN_INSIDE)
        return response_inside_body(done);
    done.may_be_inside = seen == SEEN_BOTH;
    done.is_let_through = done.is_pinched = pinch_leaves_no_room(t, found, forced);
    done.may_intersect = found->ccd == CCD_INITIAL_OVERLAP;
    // Only a sphere or capsule has a known outside when it is touched.
    if (done.is_pinched || (done.may_intersect && pair->radius == 0))
        return done;
    done.would_cross = found->ccd == CCD_HIT && r->pass != PASS_PREDICT;
    const penalty_history history = {previous, nearby_force(t, found), takes_over, 0};
    done.has_penalty =
        share != 0 && penalty_make(t, found, friction_of(t, pair), share, history, made);
    return done;
}
