// The passes that move the anchors of friction, and the plastic curvature.
#include "sim/forces/hysteresis.h"
#include "sim/forces/anchors.h"

// A corner's gradient in the chart, and one over its height, with the sign of its side's turn.
typedef struct corner_slope {
    wide du, dv, slope;
} corner_slope;

INLINE corner_slope slope_at(const forces *f, size_t item, size_t k)
{
    GLOBAL const real *face = fields_of(&f->faces, item, FACE_FIELDS);
    const wide du = corner_gradient(face, FACE_DU, k), dv = corner_gradient(face, FACE_DV, k);
    const wide slope = wide_sqrt(du * du + dv * dv + TINY);
    return (corner_slope){du, dv, pick(field(face, FACE_HINGE_SIGN + k) < 0, -slope, slope)};
}

// Beyond the rest curvature.
INLINE wide3 elastic_curvature(const forces *f, size_t item)
{
    wide3 sum = {0};
    FOR_THREE (k) {
        const corner_slope c = slope_at(f, item, k);
        sum = mad3(sum, field(at_sides(f->turns, item), k) / c.slope,
                   (wide3){c.du * c.du, c.dv * c.dv, c.du * c.dv});
    }
    return sum;
}

// Between the directions of sides i and j, only the turn at side k adds to the shape operator, and
// that is minus the turn over (4 area^2 slope).
INLINE void store_rest_turns(const forces *f, size_t item)
{
    wide3 rest =
        rest_curvature(friction_law_of(f, item), load_float4s(f->bend_friction + item).xyz);
    if (f->plastic_curvature)
        rest = add3(rest, load_float4s(f->plastic_curvature + item).xyz);
    const wide area = field(fields_of(&f->faces, item, FACE_FIELDS), FACE_AREA);
    FOR_THREE (k) {
        const corner_slope i = slope_at(f, item, (k + 1) % 3), j = slope_at(f, item, (k + 2) % 3);
        const wide between =
            rest.x * i.dv * j.dv + rest.y * i.du * j.du - rest.z * (i.du * j.dv + i.dv * j.du);
        set_field(at_sides(f->rest_turns, item), k,
                  -4 * area * between * area * slope_at(f, item, k).slope);
    }
}

PASS(VARIANT_OF(set_rest_turns))
{
    const forces *f = OWN_CONTEXT(forces);
    FOR_ROWS (item, GROUP)
        store_rest_turns(f, item);
}

// Takes the curvature beyond the plastic one, and returns what is left of that.
INLINE wide3 yield_bending(const forces *f, size_t item, wide3 bent)
{
    const wide compliance =
        fabric_quad(f, indices_of(&f->faces, item, FACE_INDICES, FACE_FABRIC), true, FABRIC_SLACK)
            .w;
    const wide ratio = compliance * wide_sqrt(dot3(bent, bent) + bent.z * bent.z);
    const wide3 flow = scale3(1 - 1 / wide_max(ratio, splat(1)), bent);
    store_float4s(f->plastic_curvature + item,
                  (wide4){add3(load_float4s(f->plastic_curvature + item).xyz, flow), splat(0)});
    return sub3(bent, flow);
}

// The peak is kept as the root of the product, and the anchor returns along the radius.
INLINE wide4 slide_bending(const forces *f, size_t item, friction_law law)
{
    const wide4 last = load_float4s(f->bend_friction + item);
    wide3 now = add3(elastic_curvature(f, item), rest_curvature(law, last.xyz));
    if (f->plastic_curvature && f->conditions.is_sewn)
        now = yield_bending(f, item, now);
    const wide peak = wide_max(last.w, wide_sqrt(bending_product(law, now, now)));
    const wide3 stretch = sub3(now, last.xyz);
    const wide reach = FRICTION_SPRING * wide_sqrt(bending_product(law, stretch, stretch));
    const wide slid = positive_part(reach - peak) / wide_max(reach, TINY);
    return (wide4){mad3(last.xyz, slid, stretch), peak};
}

// The spring follows the secant stiffness 2 U / peak^2, so the share lost holds as shear stiffens.
// Shear within the slack is not the cloth's, and has no friction.
INLINE wide4 slide_shear(const forces *f, size_t item, friction_law law)
{
    GLOBAL const real *face = fields_of(&f->faces, item, FACE_FIELDS);
    const wide3 last = load_float4s(f->shear_friction + item).xyz;
    const face_vectors d = gather_face(f, item);
    const wide shear = dot3(derivative(face, FACE_DU, d.edge[0], d.edge[1]),
                            derivative(face, FACE_DV, d.edge[0], d.edge[1]));
    const wide slack = load_float4s(f->stress + item).w;
    const wide peak = wide_max(last.z, wide_abs(shear_past_slack(shear, slack)));
    const shear_law elastic = material_of(f, item, splat(1), slack).shear;
    const wide secant =
        elastic.stiffness / law.elastic * (1 + 2 * elastic.sextic * peak * peak * peak * peak);
    const wide reach = peak / FRICTION_SPRING;
    return (wide4){
        {law.spring * secant, wide_min(wide_max(last.y, shear - reach), shear + reach), peak},
        splat(0)};
}

PASS(VARIANT_OF(slide_anchors))
{
    const forces *f = OWN_CONTEXT(forces);
    FOR_ROWS (item, GROUP) {
        const friction_law law = friction_law_of(f, item);
        store_float4s(f->bend_friction + item, slide_bending(f, item, law));
        store_rest_turns(f, item);
        store_float4s(f->shear_friction + item, slide_shear(f, item, law));
    }
}
