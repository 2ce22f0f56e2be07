// The maths of one element, in every SIMD lane at once. Nothing here touches memory.
//
// Vectors are those at the end of a step of length h, and their rates are over that step. Damping
// is measured half way, since only there is the chord of a turning vector at right angles to it.
#pragma once

#include "accel/host/wide.h"
#include "sim/math/vec3.h"

typedef wide number;

INLINE wide positive_part(wide x)
{
    return wide_max(x, splat(0));
}

#include "sim/forces/constitutive.h"

// Keeps padding and collapsed elements finite.
#define TINY splat((real)1e-30)

INLINE wide length3(wide3 a)
{
    return wide_sqrt(wide_max(dot3(a, a), TINY));
}

// Reduces to |t| <= tan(pi / 8), where the Taylor series is short.
INLINE wide wide_atan2(wide y, wide x)
{
    const real pi = (real)PI;
    const wide low = wide_min(wide_abs(x), wide_abs(y));
    const wide high = wide_max(wide_max(wide_abs(x), wide_abs(y)), TINY);
    const wide_mask upper = low > (real)0.41421356 * high;
    const wide t = pick(upper, low - high, low) / pick(upper, low + high, high);
    wide series = {0};
    for (int k = REAL_BYTES == 4 ? 7 : 19; k >= 0; k--)
        series = 1 / (real)(2 * k + 1) - t * t * series;
    wide angle = t * series + pick(upper, splat(pi / 4), splat(0));
    angle = pick(wide_abs(y) > wide_abs(x), pi / 2 - angle, angle);
    angle = pick(x < 0, pi - angle, angle);
    return pick(y < 0, -angle, angle);
}

INLINE wide wide_round(wide a)
{
    return wide_truncate(a + pick(a < 0, splat((real)-0.5), splat((real)0.5)));
}

// ---- Bending -----------------------------------------------------------------------------------

// An edge and its two wings, each from the edge's first end; or the rates of those.
typedef struct hinge_vectors {
    wide3 edge, wing[2];
} hinge_vectors;

typedef struct hinge_state {
    wide bend;   // theta - theta_rest
    wide rate;   // of theta
    wide cosine; // of theta
} hinge_state;

// theta grows as the wings rise along their normals. The bend is the one nearest to `last_bend`.
INLINE hinge_state hinge_at(hinge_vectors x, hinge_vectors v, wide rest_cos, wide rest_sin,
                            wide least_area, wide last_bend, wide h)
{
    const wide3 across = cross3(x.wing[1], x.edge);
    const wide sine = length3(x.edge) * dot3(across, x.wing[0]);
    const wide cosine = dot3(across, cross3(x.edge, x.wing[0]));

    const wide3 edge = mad3(x.edge, -h / 2, v.edge);
    const wide length = length3(edge);
    const wide inverse_square = 1 / (length * length);
    wide rate[2];
#ifndef ON_DEVICE
#pragma GCC unroll 2
#endif
    for (int k = 0; k < 2; k++) {
        const wide3 wing = mad3(x.wing[k], -h / 2, v.wing[k]);
        const wide3 normal = cross3(edge, wing);
        const wide along = dot3(wing, edge) * inverse_square;
        rate[k] = dot3(normal, mad3(v.wing[k], -along, v.edge)) /
                  wide_max(dot3(normal, normal), least_area + TINY);
    }
    const wide bent =
        wide_atan2(sine * rest_cos - cosine * rest_sin, cosine * rest_cos + sine * rest_sin);
    const real turn = (real)(2 * PI);
    return (hinge_state){bent + turn * wide_round((last_bend - bent) * (1 / turn)),
                         length * (rate[0] - rate[1]),
                         cosine / wide_sqrt(sine * sine + cosine * cosine + (real)1e-37)};
}

// If the wings turn by a and b, the hinge has (a + b)^2 and the constant bending matrix only
// a^2 + b^2 + 2 a b cos theta. A step is stable while the matrix holds 5/6 of the true Hessian,
// so past about 45 degrees each wing gets this share of the hinge's stiffness against turning.
INLINE wide crease_share(wide cosine)
{
    return wide_max((real)0.75 - cosine, splat(0));
}

// With side[k] opposite corner k, d theta_k / d x_i = (side_i . side_k / |side_k|) N / |N|^2, so
// the three moments push corner i with (side_i . lever) N / |N|^2. This is the lever.
INLINE wide3 bending_lever(const wide3 side[3], const wide moment[3])
{
    wide3 lever = {0};
    for (int k = 0; k < 3; k++)
        lever = mad3(lever, -moment[k] / length3(side[k]), side[k]);
    return lever;
}

// ---- Stretch and shear -------------------------------------------------------------------------
//
// With w_u = dx/du and w_v = dx/dv, Baraff and Witkin's conditions are |w_u| - 1, |w_v| - 1 and
// w_u . w_v, and constitutive.h has the energy of each. The Hessian is three outer products, and
// the 2 x 2 stress acting alike on all three axes. Only the stress can be indefinite, under
// compression, and there it is clamped at zero. Damping resists the rates of the three conditions,
// which no rigid motion changes.

// The stiffnesses are times the area.
typedef struct membrane_material {
    thread_law warp, weft;
    shear_law shear;
    wide damping, pressure, strictness;
    wide buckling[2]; // of warp and weft
    wide slack;
    wide spring, anchor; // of the friction in shear
} membrane_material;

typedef struct stress {
    wide uu, vv, uv;
} stress;

// h D + h^2 K of a face, negated, in the form that membrane_block reads.
typedef struct membrane_hessian {
    wide3 wu, wv;
    wide warp, weft, shear;
    stress tension;
} membrane_hessian;

typedef struct membrane {
    stress total;         // with the damping
    wide3 pull_u, pull_v; // the force on a corner is -(du pull_u + dv pull_v)
    membrane_hessian hessian;
} membrane;

INLINE stress tensile_part(stress s)
{
    const wide mean = (s.uu + s.vv) * (real)0.5;
    const wide skew = (s.uu - s.vv) * (real)0.5;
    const wide radius = wide_sqrt(skew * skew + s.uv * s.uv + TINY);
    const wide high = wide_max(mean + radius, splat(0));
    const wide low = wide_max(mean - radius, splat(0));
    const wide kept = (high - low) / (2 * radius);
    return (stress){low + kept * (radius + skew), low + kept * (radius - skew), kept * s.uv};
}

INLINE response shear_with_friction(membrane_material m, wide shear)
{
    const response r = shear_response(m.shear, shear, m.slack);
    const wide pull = m.spring * (shear - m.anchor);
    return (response){r.energy + (real)0.5 * pull * (shear - m.anchor), r.stress + pull,
                      r.tangent + m.spring};
}

INLINE wide stored_energy(membrane_material m, wide strain_u, wide strain_v, wide shear)
{
    return thread_response(m.warp, strain_u, m.buckling[0]).energy +
           thread_response(m.weft, strain_v, m.buckling[1]).energy +
           shear_with_friction(m, shear).energy;
}

// The strain at which a thread has this tension. On either side of the onset that is a quadratic.
INLINE wide strain_at_tension(thread_law law, wide tension)
{
    const wide curve = 3 * law.stiffness * law.cubic;
    const wide at_onset = (law.stiffness + curve * law.onset) * law.onset;
    const wide_mask past = tension > at_onset;
    const wide from = pick(past, law.onset, splat(0)), slope = law.stiffness + 2 * curve * from;
    const wide rest = positive_part(pick(past, tension - at_onset, tension));
    const wide square = pick(past, curve + 3 * law.wall, curve);
    return from + 2 * rest / (slope + wide_sqrt(slope * slope + 4 * square * rest) + TINY);
}

// The guess stretches whatever turns, and a solve then takes that out, so the tangent at the guess
// is far too steep. Tension changes less than strain does: the law is linearized where it gives the
// tension that the last solve reached. This is Newton's method on the compliance. The point is kept
// between the strains at the step's start and at the guess, where those are in that order, and is
// never above the guess's.
INLINE response linearized_thread(thread_law law, wide start, wide strain, wide buckling,
                                  wide tension)
{
    const wide about = wide_min(strain, wide_max(strain_at_tension(law, tension), start));
    const response a = linear_response(law, strain, buckling), b = stiffening_response(law, about);
    return (response){.stress = a.stress + b.stress + b.tangent * (strain - about),
                      .tangent = a.tangent + b.tangent};
}

// `carried` is the stress that the last solve reached, and the geometric stiffness is made of it.
INLINE membrane membrane_at(membrane_material m, wide3 wu, wide3 wv, wide3 wu_rate, wide3 wv_rate,
                            stress carried, wide h)
{
    const wide length_u = length3(wu);
    const wide length_v = length3(wv);
    const wide inverse_u = 1 / wide_max(length_u, splat((real)1e-3));
    const wide inverse_v = 1 / wide_max(length_v, splat((real)1e-3));
    const response u = linearized_thread(m.warp, length3(mad3(wu, -h, wu_rate)) - 1, length_u - 1,
                                         m.buckling[0], carried.uu * length_u);
    const response v = linearized_thread(m.weft, length3(mad3(wv, -h, wv_rate)) - 1, length_v - 1,
                                         m.buckling[1], carried.vv * length_v);
    const response uv = shear_with_friction(m, dot3(wu, wv));
    const stress s = {u.stress * inverse_u, v.stress * inverse_v, uv.stress};

    // Along a thread the stiffness is the tangent in all, and a tensile stress supplies some of it.
    const wide elastic_u = (u.tangent - positive_part(s.uu)) * inverse_u * inverse_u;
    const wide elastic_v = (v.tangent - positive_part(s.vv)) * inverse_v * inverse_v;
    const wide viscous_u = m.damping * m.warp.stiffness * inverse_u * inverse_u;
    const wide viscous_v = m.damping * m.weft.stiffness * inverse_v * inverse_v;
    const wide viscous_uv = m.damping * m.shear.stiffness;

    const stress tension = tensile_part(carried);
    const wide3 middle_u = mad3(wu, -h / 2, wu_rate);
    const wide3 middle_v = mad3(wv, -h / 2, wv_rate);
    const stress total = {s.uu + viscous_u * dot3(middle_u, wu_rate),
                          s.vv + viscous_v * dot3(middle_v, wv_rate),
                          s.uv + viscous_uv * (dot3(middle_u, wv_rate) + dot3(middle_v, wu_rate))};
    return (membrane){.total = total,
                      .pull_u = mad3(scale3(total.uu, wu), total.uv, wv),
                      .pull_v = mad3(scale3(total.vv, wv), total.uv, wu),
                      .hessian = {wu,
                                  wv,
                                  h * (h * elastic_u + viscous_u),
                                  h * (h * elastic_v + viscous_v),
                                  h * (h * uv.tangent + viscous_uv),
                                  {h * h * tension.uu, h * h * tension.vv, h * h * tension.uv}}};
}

typedef struct block {
    wide3 row[3];
} block;

// Adds the block between two corners, given the chart's gradient for each.
INLINE block membrane_block(block b, const membrane_hessian *m, wide du_i, wide dv_i, wide du_j,
                            wide dv_j)
{
    const wide uu = du_i * du_j;
    const wide vv = dv_i * dv_j;
    const wide uv = du_i * dv_j;
    const wide vu = dv_i * du_j;
    // The block is w_u p' + w_v q' + diagonal I.
    const wide3 p = mad3(scale3(m->warp * uu + m->shear * vv, m->wu), m->shear * vu, m->wv);
    const wide3 q = mad3(scale3(m->weft * vv + m->shear * uu, m->wv), m->shear * uv, m->wu);
    const wide diagonal = m->tension.uu * uu + m->tension.vv * vv + m->tension.uv * (uv + vu);
    b.row[0] = mad3(mad3(b.row[0], m->wu.x, p), m->wv.x, q);
    b.row[1] = mad3(mad3(b.row[1], m->wu.y, p), m->wv.y, q);
    b.row[2] = mad3(mad3(b.row[2], m->wu.z, p), m->wv.z, q);
    b.row[0].x += diagonal;
    b.row[1].y += diagonal;
    b.row[2].z += diagonal;
    return b;
}
