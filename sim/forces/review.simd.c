// What a solve has done to the faces: their stress, their strain, and the energy test.
//
// With w_g the guess's w, dw the solve's change to it, and t the tension in the matrix, the linear
// system has applied the stress s = s(w_g) + (ds/dw) dw and the pull w_g s + dw t. Were that the
// true pull at the step's end, its work would be no less than the energy stored, as far as U is
// convex. So
//
//   excess = U(end) - U(start) - (w - w(start)) : (w_g s + dw t)
//
// is energy that the linearization has made.
#include "sim/forces/gather.h"

#define FOLD_SHEAR 0.5F
#define MAX_SHEAR_SLACK 0.2F

enum face_term {
    TERM_ENERGY,
    TERM_STRAIN,
    TERM_GROWTH,
    TERM_RESIDUAL,
    TERM_SQUARES,
    TERM_EXCESS,
    TERM_COUNT
};

// Each kind starts in another bank of a GPU's memory.
typedef struct face_terms {
    wide of[TERM_COUNT][CHUNK / LANES + 1];
} face_terms;

INLINE GLOBAL double *place_of_term(GLOBAL membrane_sums *sums, uint32_t which)
{
    return which == TERM_ENERGY     ? &sums->energy
           : which == TERM_STRAIN   ? &sums->peak_strain
           : which == TERM_GROWTH   ? &sums->peak_growth
           : which == TERM_RESIDUAL ? &sums->peak_residual
           : which == TERM_SQUARES  ? &sums->growth_squares
                                    : &sums->excess;
}

INLINE bool is_peak(uint32_t which)
{
    return which == TERM_STRAIN || which == TERM_GROWTH || which == TERM_RESIDUAL;
}

// Over some faces of one chunk, `stride` apart. It takes both, so that a GPU's threads do the same.
INLINE wide sum_or_peak(LOCAL const face_terms *terms, uint32_t which, span faces, uint32_t stride)
{
    wide sum = {0}, peak = {0};
    for (uint32_t item = faces.first - faces.first % LANES; item < faces.end; item += stride) {
        const wide term =
            pick(lanes_within(item, faces), terms->of[which][place_in_chunk(item)], splat(0));
        sum += term;
        peak = wide_max(peak, term);
    }
    return is_peak(which) ? peak : sum;
}

// Of the first `count` terms; the rest are zero. A chunk that is all of one piece is first summed
// in runs, each into its first place.
INLINE void sum_pieces(const forces *f, uint32_t chunk, LOCAL face_terms *terms, uint32_t count)
{
    enum { RUN = SLICE * LANES, RUNS = CHUNK / RUN };
    const model *m = f->model;
    const span all = span_of(chunk, CHUNK, m->face_count);
    const span places = {TERM_COUNT * m->particle_piece[m->faces[(size_t)3 * all.first]],
                         TERM_COUNT * (m->particle_piece[m->faces[(size_t)3 * (all.end - 1)]] + 1)};
    const bool has_runs = places.end - places.first == TERM_COUNT && all.end - all.first == CHUNK;
    SYNC();
    FOR_EACH (place, ((span){0, has_runs ? count * RUNS : 0})) {
        const span run = span_of(chunk * RUNS + place / count, RUN, all.end);
        terms->of[place % count][place_in_chunk(run.first)] =
            sum_or_peak(terms, place % count, run, LANES);
    }
    SYNC();
    FOR_EACH (place, places) {
        const uint32_t k = place / TERM_COUNT, which = place % TERM_COUNT;
        const span faces = span_within(all, m->pieces[k].faces);
        const wide own =
            which < count ? sum_or_peak(terms, which, faces, has_runs ? RUN : LANES) : splat(0);
        *place_of_term(&f->partials[chunk + k], which) =
            is_peak(which) ? wide_greatest(own) : wide_sum(own);
    }
}

INLINE wide4 guess_of(const forces *f, size_t item, enum face_result which)
{
    return load_strided(quads_of(f->results) + item * RESULT_QUADS + which, RESULT_QUADS);
}

// Two faces can fold only about their common side. Where cloth folds across it, the side is a chord
// and shortens, while the wings turn by theta to keep their distance. A side at 45 degrees to the
// threads thus has a shear of about theta^2 / 4 that the cloth does not. The slack is twice that,
// since the angle only follows it, and goes as sin(2 alpha) for a side at alpha. Such a fold turns
// the other two sides the other way, by 2.8 theta in all. One along the side does not, and needs no
// slack.
INLINE wide shear_of_folds(const forces *f, size_t item)
{
    GLOBAL const real *face = fields_of(&f->faces, item, FACE_FIELDS);
    wide bend[3], shear = {0};
    for (size_t k = 0; k < 3; k++) {
        GLOBAL const uint32_t *hinge = indices_of(&f->faces, item, FACE_INDICES, FACE_HINGE + k);
        bend[k] = gather_floats(f->next_bend, hinge) * field(face, FACE_HINGE_SIGN + k);
    }
    for (size_t k = 0; k < 3; k++) {
        const wide du = corner_gradient(face, FACE_DU, k), dv = corner_gradient(face, FACE_DV, k);
        const wide against = -bend[k] * (bend[(k + 1) % 3] + bend[(k + 2) % 3]) * (real)(1 / 2.8);
        const wide square = wide_min(bend[k] * bend[k], positive_part(against));
        shear += FOLD_SHEAR * square * 2 * du * dv / (du * du + dv * dv + TINY);
    }
    return wide_max(wide_min(shear, splat(MAX_SHEAR_SLACK)), splat(-MAX_SHEAR_SLACK));
}

// What the step has used of the slack is not taken away, since that would make energy.
INLINE wide next_slack(wide slack, wide wanted, wide start, wide end)
{
    const wide up = positive_part(wide_max(start, end));
    const wide down = positive_part(-wide_min(start, end));
    const wide used = wide_max(wide_min(slack, up), -down);
    return pick(wide_abs(wanted) > wide_abs(used), wanted, used);
}

// The strain that a thread has, beyond that at the elastic tension which the solve gave it. What
// the step has taken off is allowed for: one that was overstretched comes down by halves, and
// safely. `rate` is the damping over the step's length.
INLINE wide strain_residual(thread_law law, wide applied, wide strain, wide added, wide rate)
{
    const wide elastic = applied * (1 + strain) - law.stiffness * rate * added;
    return strain - wide_max(law.onset, strain_at_tension(law, elastic)) +
           wide_min(added, splat(0));
}

INLINE void review_lanes(const forces *f, size_t item, LOCAL face_terms *terms)
{
    GLOBAL const real *face = fields_of(&f->faces, item, FACE_FIELDS);
    const wide area = field(face, FACE_AREA), h = splat((real)f->conditions.h);
    const wide4 carried = load_float4s(f->stress + item);
    const membrane_material m = material_of(f, item, area, carried.w);
    const face_vectors d = gather_face(f, item);
    const wide3 u = derivative(face, FACE_DU, d.edge[0], d.edge[1]);
    const wide3 v = derivative(face, FACE_DV, d.edge[0], d.edge[1]);
    const wide3 step_u = scale3(h, derivative(face, FACE_DU, d.rate[0], d.rate[1]));
    const wide3 step_v = scale3(h, derivative(face, FACE_DV, d.rate[0], d.rate[1]));

    const wide4 guess_u = guess_of(f, item, RESULT_WARP), guess_v = guess_of(f, item, RESULT_WEFT);
    const wide3 du = sub3(u, guess_u.xyz), dv = sub3(v, guess_v.xyz);
    const wide per_h2 = splat((real)(1 / (f->conditions.h * f->conditions.h)));
    const wide shear = per_h2 * guess_of(f, item, RESULT_STRESS).w;
    const wide3 s = add3(load3(reals_of(f->guess_stress) + sliced(item, VECTOR_FIELDS)),
                         (wide3){per_h2 * guess_u.w * dot3(guess_u.xyz, du),
                                 per_h2 * guess_v.w * dot3(guess_v.xyz, dv),
                                 shear * (dot3(guess_u.xyz, dv) + dot3(guess_v.xyz, du))});
    const stress t = tensile_part(carried_stress(carried, area));
    const wide3 pull_u =
        mad3(mad3(mad3(scale3(s.x, guess_u.xyz), s.z, guess_v.xyz), t.uu, du), t.uv, dv);
    const wide3 pull_v =
        mad3(mad3(mad3(scale3(s.y, guess_v.xyz), s.z, guess_u.xyz), t.vv, dv), t.uv, du);

    const wide3 start_u = sub3(u, step_u), start_v = sub3(v, step_v);
    const wide strain_u = wide_sqrt(dot3(u, u)) - 1, before_u = length3(start_u) - 1;
    const wide strain_v = wide_sqrt(dot3(v, v)) - 1, before_v = length3(start_v) - 1;
    const wide growth_u = wide_max(splat(0), strain_u - wide_max(before_u, splat(0)));
    const wide growth_v = wide_max(splat(0), strain_v - wide_max(before_v, splat(0)));
    const wide energy = stored_energy(m, strain_u, strain_v, dot3(u, v));
    const wide shear_before = dot3(start_u, start_v);
    store_float4s(f->next_stress + item,
                  (wide4){scale3(1 / wide_max(area, TINY), s),
                          next_slack(m.slack, shear_of_folds(f, item), shear_before, dot3(u, v))});
    const size_t at = place_in_chunk(item);
    terms->of[TERM_ENERGY][at] = energy;
    terms->of[TERM_STRAIN][at] = wide_max(strain_u, strain_v);
    terms->of[TERM_GROWTH][at] = wide_max(growth_u, growth_v);
    const wide rate = m.damping * (real)(1 / f->conditions.h);
    terms->of[TERM_RESIDUAL][at] =
        m.strictness * wide_max(strain_residual(m.warp, s.x, strain_u, strain_u - before_u, rate),
                                strain_residual(m.weft, s.y, strain_v, strain_v - before_v, rate));
    terms->of[TERM_SQUARES][at] = growth_u * growth_u + growth_v * growth_v;
    terms->of[TERM_EXCESS][at] = energy - stored_energy(m, before_u, before_v, shear_before) -
                                 dot3(step_u, pull_u) - dot3(step_v, pull_v);
}

PASS(VARIANT_OF(review_faces))
{
    SHARED face_terms terms;
    const forces *f = OWN_CONTEXT(forces);
    FOR_ROWS (item, GROUP)
        review_lanes(f, item, &terms);
    sum_pieces(f, GROUP, &terms, TERM_COUNT);
}

PASS(VARIANT_OF(measure_faces))
{
    SHARED face_terms terms;
    const forces *f = OWN_CONTEXT(forces);
    FOR_ROWS (item, GROUP) {
        GLOBAL const real *face = fields_of(&f->faces, item, FACE_FIELDS);
        const face_vectors d = gather_face(f, item);
        const wide3 u = derivative(face, FACE_DU, d.edge[0], d.edge[1]);
        const wide3 v = derivative(face, FACE_DV, d.edge[0], d.edge[1]);
        const wide strain_u = length3(u) - 1, strain_v = length3(v) - 1;
        const membrane_material m =
            material_of(f, item, field(face, FACE_AREA), load_float4s(f->stress + item).w);
        terms.of[TERM_ENERGY][place_in_chunk(item)] =
            stored_energy(m, strain_u, strain_v, dot3(u, v));
        terms.of[TERM_STRAIN][place_in_chunk(item)] = wide_max(strain_u, strain_v);
    }
    sum_pieces(f, GROUP, &terms, TERM_STRAIN + 1);
}
