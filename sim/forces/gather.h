// How the SIMD passes read the elements, and gather their particles.
#pragma once

#include "sim/forces/elements.h"
#include "sim/forces/forces.h"

INLINE GLOBAL real *reals_of(reals a)
{
    return (GLOBAL real *)a.data;
}

INLINE GLOBAL quad *quads_of(reals a)
{
    return (GLOBAL quad *)a.data;
}

// Of the lanes that start at an item, among those of its chunk.
INLINE size_t place_in_chunk(size_t item)
{
    return item % CHUNK / LANES;
}

// Positions are subtracted in double, and only the difference is rounded.
INLINE wide3 separation(const forces *f, GLOBAL const uint32_t *from, GLOBAL const uint32_t *to)
{
    return gather_differences(f->points, from, to);
}

INLINE wide3 velocity(const forces *f, GLOBAL const uint32_t *particle)
{
    return gather(quads_of(f->velocities), particle).xyz;
}

INLINE GLOBAL const uint32_t *indices_of(const elements *e, size_t item, size_t indices, size_t k)
{
    return e->indices + sliced(item, indices) + k * SLICE;
}

INLINE GLOBAL const real *fields_of(const elements *e, size_t item, size_t fields)
{
    return reals_of(e->fields) + sliced(item, fields);
}

// d/du or d/dv of what is given along the edges to corners 1 and 2.
INLINE wide3 derivative(GLOBAL const real *face, size_t gradient, wide3 to_1, wide3 to_2)
{
    return mad3(scale3(field(face, gradient), to_1), field(face, gradient + 1), to_2);
}

INLINE wide corner_gradient(GLOBAL const real *face, size_t gradient, size_t corner)
{
    if (corner == 0)
        return -field(face, gradient) - field(face, gradient + 1);
    return field(face, gradient + corner - 1);
}

// From corner 0 to corners 1 and 2.
typedef struct face_vectors {
    wide3 edge[2], rate[2];
    wide3 velocity; // of corner 0
} face_vectors;

INLINE face_vectors gather_face(const forces *f, size_t item)
{
    GLOBAL const uint32_t *corner = indices_of(&f->faces, item, FACE_INDICES, FACE_PARTICLE);
    face_vectors d;
    d.velocity = velocity(f, corner);
    for (size_t k = 0; k < 2; k++) {
        d.edge[k] = separation(f, corner, corner + (k + 1) * SLICE);
        d.rate[k] = sub3(velocity(f, corner + (k + 1) * SLICE), d.velocity);
    }
    return d;
}

// A quad of each face's fabric. Mostly they have the same one.
INLINE wide4 fabric_quad(const forces *f, GLOBAL const uint32_t *fabric, bool mixed, size_t which)
{
    GLOBAL const quad *quads = quads_of(f->fabrics) + which;
    return mixed ? gather(quads, fabric) : splat_quad(quads + *fabric);
}

INLINE membrane_material material_of(const forces *f, size_t item, wide area, wide slack)
{
    GLOBAL const uint32_t *fabric = indices_of(&f->faces, item, FACE_INDICES, FACE_FABRIC);
    const bool mixed = indices_differ(fabric);
    const wide4 u = fabric_quad(f, fabric, mixed, FABRIC_WARP);
    const wide4 v = fabric_quad(f, fabric, mixed, FABRIC_WEFT);
    const wide4 uv = fabric_quad(f, fabric, mixed, FABRIC_SHEAR);
    const wide4 rest = fabric_quad(f, fabric, mixed, FABRIC_SLACK);
    const wide fineness = field(fields_of(&f->faces, item, FACE_FIELDS), FACE_FINENESS);
    const wide4 friction = f->shear_friction ? load_float4s(f->shear_friction + item) : (wide4){0};
    return (membrane_material){.warp = {area * u.xyz.x, u.xyz.y, u.xyz.z, area * u.w},
                               .weft = {area * v.xyz.x, v.xyz.y, v.xyz.z, area * v.w},
                               .shear = {area * uv.xyz.x, uv.xyz.y},
                               .damping = uv.xyz.z,
                               .pressure = uv.w,
                               .strictness = rest.xyz.z,
                               .buckling = {fineness * rest.xyz.x, fineness * rest.xyz.y},
                               .slack = slack,
                               .spring = area * friction.xyz.x,
                               .anchor = friction.xyz.y};
}

// Times the area.
INLINE stress carried_stress(wide4 carried, wide area)
{
    const wide3 s = scale3(area, carried.xyz);
    return (stress){s.x, s.y, s.z};
}

// Of a sliced array with a number for each side of a face.
INLINE GLOBAL real *at_sides(reals a, size_t item)
{
    return reals_of(a) + sliced(item, SIDES);
}

INLINE wide3 gather_sides(reals a, GLOBAL const uint32_t *places)
{
    return (wide3){gather_reals(reals_of(a), places), gather_reals(reals_of(a), places + SLICE),
                   gather_reals(reals_of(a), places + (size_t)2 * SLICE)};
}

// In the other wing of each side's hinge.
INLINE wide3 moments_across(const forces *f, reals moments, size_t item)
{
    return gather_sides(moments, indices_of(&f->stiffness, item, SIDES, 0));
}

INLINE wide3 times3(wide3 a, wide3 b)
{
    return (wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}

INLINE wide3 shares_of(const forces *f, size_t item)
{
    return load3(fields_of(&f->stiffness, item, STIFFNESS_FIELDS) +
                 (size_t)STIFFNESS_SHARE * SLICE);
}
