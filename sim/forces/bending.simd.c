// Bending's passes, from the hinges' angles to the moments at the sides of each face. bending.c has
// the method.
#include "sim/forces/creases.h"
#include "sim/forces/gather.h"

typedef float wide_float __attribute__((vector_size(4 * LANES), may_alias));

void VARIANT_OF(find_angles)(void *context, uint32_t chunk)
{
    const forces f = *(const forces *)context;
    const wide h = splat((real)f.conditions.h);
    wide_mask any_stiff = {0};
    FOR_ROWS (item, chunk) {
        const uint32_t *origin = indices_of(&f.hinges, item, HINGE_PARTICLES, 0);
        const real *hinge = fields_of(&f.hinges, item, HINGE_FIELDS);
        const wide4 origin_velocity = gather(f.velocities.data, origin);
        wide3 x[3];
        wide3 v[3];
        FOR_THREE (k) {
            x[k] = separation(&f, origin, origin + (k + 1) * SLICE);
            const wide4 velocity = gather(f.velocities.data, origin + (k + 1) * SLICE);
            v[k] = sub3(velocity.xyz, origin_velocity.xyz);
            if (k == 0)
                set_field((real *)f.hinge_compliance.data + item, 0,
                          pick(origin_velocity.w * velocity.w > 0, splat(0),
                               field(hinge, HINGE_COMPLIANCE)));
        }
        const wide last_bend = __builtin_convertvector(*(const wide_float *)(f.bend + item), wide);
        const hinge_state now =
            hinge_at((hinge_vectors){x[0], {x[1], x[2]}}, (hinge_vectors){v[0], {v[1], v[2]}},
                     field(hinge, HINGE_REST_COS), field(hinge, HINGE_REST_SIN),
                     field(hinge, HINGE_MIN_AREA), last_bend, h);
        *(wide_float *)(f.next_bend + item) = __builtin_convertvector(now.bend, wide_float);
        const wide damping = field(hinge, HINGE_DAMPING);
        set_field((real *)f.hinge_turns.data + item, 0, now.bend + damping * now.rate);
        const wide bound = h * (h + damping) * field(hinge, HINGE_BOUND);
        const wide_mask stiff = 2 * bound * (1 - now.cosine) > field(hinge, HINGE_INERTIA);
        set_field((real *)f.creases.data + item, 0,
                  pick(stiff, splat(-1), bound * crease_share(now.cosine)));
        any_stiff |= stiff;
    }
    f.crease_lists[chunk].any = any(any_stiff);
}

INLINE void store_turns(const forces *f, size_t item, wide3 turns, reals moments)
{
    const wide_symmetric w = load_symmetric(fields_of(&f->stiffness, item, STIFFNESS_FIELDS));
    store3(at_sides(f->turns, item), turns);
    store3(at_sides(moments, item), symmetric_apply(w, turns));
}

// With phi = 0.
void VARIANT_OF(begin_turns)(void *context, uint32_t chunk)
{
    const forces f = *(const forces *)context;
    FOR_ROWS (item, chunk) {
        const uint32_t *hinges = indices_of(&f.faces, item, FACE_INDICES, FACE_HINGE);
        wide3 turns = times3(shares_of(&f, item), gather_sides(f.hinge_turns, hinges));
        if (f.rest_turns.data)
            turns = sub3(turns, load3(at_sides(f.rest_turns, item)));
        store_turns(&f, item, turns, f.moments);
        store3(at_sides(f.compliance, item), gather_sides(f.hinge_compliance, hinges));
    }
}

// One step of l1-Jacobi on the edges' own angles, towards equal moments in the two wings.
void VARIANT_OF(sweep_turns)(void *context, uint32_t chunk)
{
    const forces f = *(const forces *)context;
    FOR_ROWS (item, chunk) {
        const wide3 excess = sub3(load3(at_sides(f.moments, item)), moments_across(&f, item));
        const wide3 change = times3(load3(at_sides(f.compliance, item)), excess);
        store_turns(&f, item,
                    mad3(load3(at_sides(f.turns, item)), splat((real)-f.relaxation), change),
                    f.next_moments);
    }
}

void VARIANT_OF(sum_bending_energy)(void *context, uint32_t chunk)
{
    const forces *f = context;
    wide twice = {0};
    FOR_ROWS (item, chunk)
        twice += dot3(load3(at_sides(f->turns, item)), load3(at_sides(f->moments, item)));
    f->partials[chunk].energy = wide_sum(twice) / 2;
}
