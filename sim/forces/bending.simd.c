// Bending's passes, from the hinges' angles to the moments at the sides of each face. bending.c has
// the method.
#include "sim/forces/anchors.h"

PASS(VARIANT_OF(find_angles))
{
    const forces *f = OWN_CONTEXT(forces);
    const wide h = splat((real)f->conditions.h);
    wide_mask any_stiff = {0};
    if (THREAD == 0)
        f->creased[GROUP] = 0;
    SYNC();
    FOR_ROWS (item, GROUP) {
        GLOBAL const uint32_t *origin = indices_of(&f->hinges, item, HINGE_PARTICLES, 0);
        GLOBAL const real *hinge = fields_of(&f->hinges, item, HINGE_FIELDS);
        const wide4 origin_velocity = gather(quads_of(f->velocities), origin);
        wide3 x[3];
        wide3 v[3];
        FOR_THREE (k) {
            x[k] = separation(f, origin, origin + (k + 1) * SLICE);
            const wide4 other = gather(quads_of(f->velocities), origin + (k + 1) * SLICE);
            v[k] = sub3(other.xyz, origin_velocity.xyz);
            if (k == 0)
                set_field(reals_of(f->hinge_compliance) + item, 0,
                          pick(origin_velocity.w * other.w > 0, splat(0),
                               field(hinge, HINGE_COMPLIANCE)));
        }
        const wide last_bend = load_floats(f->bend + item);
        const hinge_state now =
            hinge_at((hinge_vectors){x[0], {x[1], x[2]}}, (hinge_vectors){v[0], {v[1], v[2]}},
                     field(hinge, HINGE_REST_COS), field(hinge, HINGE_REST_SIN),
                     field(hinge, HINGE_MIN_AREA), last_bend, h);
        // The state has only an angle for each edge.
        const wide_mask is_edge = lanes_within(item, (span){0, f->model->edges.edge_count});
        store_floats(f->next_bend + item, pick(is_edge, now.bend, splat(0)));
        const wide damping = field(hinge, HINGE_DAMPING);
        set_field(reals_of(f->hinge_turns) + item, 0, now.bend + damping * now.rate);
        const wide bound = h * (h + damping) * field(hinge, HINGE_BOUND);
        const wide_mask stiff = 2 * bound * (1 - now.cosine) > field(hinge, HINGE_INERTIA);
        set_field(reals_of(f->creases) + item, 0,
                  pick(stiff, splat(-1), bound * crease_share(now.cosine)));
        any_stiff |= stiff;
    }
    if (any(any_stiff))
        word_swap(&f->creased[GROUP], 1U);
}

INLINE void store_turns(const forces *f, size_t item, wide3 turns, reals moments)
{
    const wide_symmetric w = load_symmetric(fields_of(&f->stiffness, item, STIFFNESS_FIELDS));
    store3(at_sides(f->turns, item), turns);
    store3(at_sides(moments, item), symmetric_apply(w, turns));
}

// With phi = 0.
PASS(VARIANT_OF(begin_turns))
{
    const forces *f = OWN_CONTEXT(forces);
    FOR_ROWS (item, GROUP) {
        GLOBAL const uint32_t *hinges = indices_of(&f->faces, item, FACE_INDICES, FACE_HINGE);
        wide3 turns = times3(shares_of(f, item), gather_sides(f->hinge_turns, hinges));
        if (f->bend_friction)
            turns = sub3(turns, load3(at_sides(f->rest_turns, item)));
        store_turns(f, item, turns, f->moments);
        store3(at_sides(f->compliance, item), gather_sides(f->hinge_compliance, hinges));
    }
}

// One step of l1-Jacobi on the edges' own angles, towards equal moments in the two wings.
PASS(VARIANT_OF(sweep_turns))
{
    const bending_sweep *sweep = OWN_CONTEXT(bending_sweep);
    const forces *f = sweep->forces;
    FOR_ROWS (item, GROUP) {
        const wide3 excess =
            sub3(load3(at_sides(sweep->moments, item)), moments_across(f, sweep->moments, item));
        const wide3 change = times3(load3(at_sides(f->compliance, item)), excess);
        store_turns(f, item,
                    mad3(load3(at_sides(f->turns, item)), splat((real)-sweep->relaxation), change),
                    sweep->next_moments);
    }
}

PASS(VARIANT_OF(sum_bending_energy))
{
    SHARED wide twice[CHUNK / LANES];
    const forces *f = CONTEXT(forces);
    FOR_ROWS (item, GROUP)
        twice[place_in_chunk(item)] =
            dot3(load3(at_sides(f->turns, item)), load3(at_sides(f->moments, item))) +
            (f->bend_friction ? twice_locked_energy(f, item) : splat(0));
    SYNC();
    if (THREAD == 0) {
        wide sum = {0};
        for (size_t k = 0; k < CHUNK / LANES; k++)
            sum += twice[k];
        f->partials[GROUP].energy = wide_sum(sum) / 2;
    }
}
