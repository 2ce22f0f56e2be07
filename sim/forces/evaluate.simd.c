// The passes of the Evaluation phase. Each gathers what it needs and writes only its own
// elements, so threads share nothing and sums have one order.
#include "sim/forces/gather.h"

// To resist turning about a side is to act as a tension across that side would.
INLINE stress with_creases(const forces *f, size_t item, stress s)
{
    GLOBAL const real *face = fields_of(&f->faces, item, FACE_FIELDS);
    for (size_t k = 0; k < 3; k++) {
        const wide crease = wide_max(
            splat(0), gather_reals(reals_of(f->creases),
                                   indices_of(&f->faces, item, FACE_INDICES, FACE_HINGE + k)));
        if (any(crease > 0)) {
            const wide du = corner_gradient(face, FACE_DU, k);
            const wide dv = corner_gradient(face, FACE_DV, k);
            const wide size =
                crease * wide_abs(field(face, FACE_HINGE_SIGN + k)) / (du * du + dv * dv + TINY);
            s = (stress){s.uu + size * du * du, s.vv + size * dv * dv, s.uv + size * du * dv};
        }
    }
    return s;
}

// On each corner: over the face's `normal`, and the derivative of that in v_n over its square.
typedef struct air_push {
    wide force, drag;
} air_push;

// With v_n and v_t the flow across the face and along it, air pushes with
// area v_n (drag |v_n| + lift |v_t|) / 2, and each corner takes a third. `inverse` is 1 /
// |normal|^2.
INLINE air_push air_at(const forces *f, size_t item, wide3 velocity, wide3 normal, wide inverse)
{
    const vec3 wind = f->conditions.wind;
    wide3 flow =
        sub3((wide3){splat((real)wind.x), splat((real)wind.y), splat((real)wind.z)}, velocity);
    for (size_t k = 0; f->conditions.has_eddies && k < 3; k++)
        flow = mad3(flow, splat((real)1 / 3),
                    gather(quads_of(f->eddies),
                           indices_of(&f->faces, item, FACE_INDICES, FACE_PARTICLE + k))
                        .xyz);
    const wide flux = dot3(flow, normal);
    const wide drag = (real)(f->conditions.drag / 6) * wide_abs(flux) * inverse;
    if (f->conditions.lift == 0)
        return (air_push){(real)0.5 * drag * flux, drag};
    const wide lift = (real)(f->conditions.lift / 12) * length3(cross3(flow, normal)) * inverse;
    return (air_push){((real)0.5 * drag + lift) * flux, drag + lift};
}

INLINE void evaluate_lanes(const forces *f, size_t item)
{
    GLOBAL const real *face = fields_of(&f->faces, item, FACE_FIELDS);
    const wide h = splat((real)f->conditions.h);
    const face_vectors d = gather_face(f, item);
    const wide3 e1 = d.edge[0];
    const wide3 e2 = d.edge[1];
    const wide3 v1 = d.rate[0];
    const wide3 v2 = d.rate[1];

    const wide rest_area = field(face, FACE_AREA);
    const wide4 carried = load_float4s(f->stress + item);
    const membrane_material material = material_of(f, item, rest_area, carried.w);
    const membrane m =
        membrane_at(material, derivative(face, FACE_DU, e1, e2), derivative(face, FACE_DV, e1, e2),
                    derivative(face, FACE_DU, v1, v2), derivative(face, FACE_DV, v1, v2),
                    carried_stress(carried, rest_area), h);
    store3(reals_of(f->guess_stress) + sliced(item, VECTOR_FIELDS),
           (wide3){m.total.uu, m.total.vv, m.total.uv});

    const wide3 side[3] = {sub3(e2, e1), scale3(splat(-1), e2), e1};
    const wide3 own = load3(at_sides(f->moments, item)),
                across = moments_across(f, f->moments, item);
    const wide3 both = mad3(times3(shares_of(f, item), sub3(own, across)), splat(2), across);
    const wide moment[3] = {field(face, FACE_HINGE_SIGN) * both.x,
                            field(face, FACE_HINGE_SIGN + 1) * both.y,
                            field(face, FACE_HINGE_SIGN + 2) * both.z};
    const wide3 lever = bending_lever(side, moment);
    const wide3 normal = cross3(e1, e2);
    const wide inverse =
        1 / wide_max(dot3(normal, normal), (real)0.04 * rest_area * rest_area + TINY);

    const air_push push =
        air_at(f, item, mad3(d.velocity, splat((real)1 / 3), add3(v1, v2)), normal, inverse);
    const wide pressure = (real)f->conditions.is_sewn / 6 * material.pressure;
    const wide3 air = scale3(push.force + pressure, normal);
    const wide air_weight = 4 * h * push.drag * rest_area * rest_area; // normal = 2 area w_u x w_v

    GLOBAL quad *result = quads_of(f->results) + item * RESULT_QUADS;
    GLOBAL quad *corner = quads_of(f->corner_forces) + item * 3;
    wide3 first = {0};
    for (size_t k = 1; k < 3; k++) {
        wide3 force = scale3(dot3(side[k], lever) * inverse, normal);
        force = mad3(force, -corner_gradient(face, FACE_DU, k), m.pull_u);
        force = mad3(force, -corner_gradient(face, FACE_DV, k), m.pull_v);
        store_quads(corner + k, 3, (wide4){add3(air, force), air_weight});
        first = sub3(first, force);
    }
    store_quads(corner, 3, (wide4){add3(air, first), air_weight});

    const stress t = with_creases(f, item, m.hessian.tension);
    store_quads(result + RESULT_WARP, RESULT_QUADS, (wide4){m.hessian.wu, m.hessian.warp});
    store_quads(result + RESULT_WEFT, RESULT_QUADS, (wide4){m.hessian.wv, m.hessian.weft});
    store_quads(result + RESULT_STRESS, RESULT_QUADS, (wide4){{t.uu, t.vv, t.uv}, m.hessian.shear});
}

PASS(VARIANT_OF(evaluate_faces))
{
    const forces *f = OWN_CONTEXT(forces);
    FOR_ROWS (item, GROUP)
        evaluate_lanes(f, item);
}

INLINE membrane_hessian gather_hessian(const GLOBAL quad *results, GLOBAL const uint32_t *face)
{
    const wide4 u = gather(results + RESULT_WARP, face);
    const wide4 v = gather(results + RESULT_WEFT, face);
    const wide4 s = gather(results + RESULT_STRESS, face);
    return (membrane_hessian){u.xyz, v.xyz, u.w, v.w, s.w, {s.xyz.x, s.xyz.y, s.xyz.z}};
}

INLINE void store_block(GLOBAL real *value, block b)
{
    for (size_t k = 0; k < 3; k++)
        store3(value + 3 * k * SLICE, b.row[k]);
}

INLINE void assemble_lanes(const forces *f, size_t row)
{
    const linear_system *system = f->system;
    const sparse_part edge_part = system->parts[PART_EDGE];
    const size_t first = (size_t)edge_part.start[row / SLICE] * SLICE + row % SLICE;
    const size_t end = (size_t)edge_part.start[row / SLICE + 1] * SLICE;
    const wide bend_scale = splat((real)system_bend_scale(system, row));
    const wide own_mass = field(reals_of(f->mass) + row, 0);
    wide_symmetric mass = {.xx = own_mass, .yy = own_mass, .zz = own_mass};
    wide3 force = {0};
    block carried = {0}; // what the last slot's face gives to this one

    for (size_t at = first; at < end; at += SLICE) {
        GLOBAL const real *fan = fields_of(&f->fans, at, FAN_FIELDS);
        const membrane_hessian m =
            gather_hessian(quads_of(f->results), indices_of(&f->fans, at, FAN_INDICES, FAN_RESULT));
        const wide4 push =
            gather(quads_of(f->corner_forces), indices_of(&f->fans, at, FAN_INDICES, FAN_FORCE));
        force = add3(force, push.xyz);
        mass = symmetric_add_outer(mass, push.w, cross3(m.wu, m.wv));

        const wide du = -field(fan, FAN_DU) - field(fan, FAN_NEXT_DU);
        const wide dv = -field(fan, FAN_DV) - field(fan, FAN_NEXT_DV);
        const wide bend = bend_scale * field(fan, FAN_BEND);
        carried.row[0].x += bend;
        carried.row[1].y += bend;
        carried.row[2].z += bend;
        store_block(reals_of(edge_part.value) + sliced(at, BLOCK_FIELDS),
                    membrane_block(carried, &m, du, dv, field(fan, FAN_DU), field(fan, FAN_DV)));
        carried = membrane_block((block){0}, &m, du, dv, field(fan, FAN_NEXT_DU),
                                 field(fan, FAN_NEXT_DV));
    }
    for (size_t k = 0; first < end && k < 3; k++) {
        GLOBAL real *value =
            reals_of(edge_part.value) + sliced(first, BLOCK_FIELDS) + 3 * k * SLICE;
        store3(value, add3(load3(value), carried.row[k]));
    }

    GLOBAL real *rhs = reals_of(system->rhs) + sliced(row, VECTOR_FIELDS);
    store3(rhs, mad3(load3(rhs), splat((real)f->conditions.h), force));
    store_symmetric(reals_of(system->mass) + sliced(row, SYMMETRIC_FIELDS), mass);
}

// The preconditioner turns each slice about its first particle.
INLINE void start_slice(const forces *f, uint32_t slice)
{
    const linear_system *system = f->system;
    const vec3 centre = f->points[(size_t)slice * SLICE].position;
    for (int axis = 0; axis < 3; axis++)
        system->centres[slice][axis] = vec3_axis(centre, axis);
    const double h = f->conditions.h;
    reals_of(system->slice_scalars)[(size_t)slice * SLICE_FIELDS + SLICE_BEND_SCALE] =
        (real)(h * (h + f->model->pieces[system->slice_piece[slice]].damping));
}

PASS(VARIANT_OF(assemble_rows))
{
    const forces *f = OWN_CONTEXT(forces);
    FOR_EACH (slice, chunk_slices(f->model, GROUP))
        start_slice(f, slice);
    SYNC();
    FOR_ROWS (row, GROUP) {
        assemble_lanes(f, row);
        store3(reals_of(f->system->arms) + sliced(row, VECTOR_FIELDS),
               load_differences(f->points, row - row % SLICE, row));
    }
}
