// The layout of the elements, and the parts of forces_build. Those are false if there is no memory.
#pragma once

#include "sim/forces/forces.h"
#include "sim/model/model.h"

static inline reals new_reals(forces *f, size_t count)
{
    const bool is_double = f->system->is_double;
    return (reals){pool_alloc(&f->memory, count, real_size(is_double)), is_double};
}

static inline size_t whole_chunks(size_t count)
{
    return (size_t)groups_of(CHUNK, count) * CHUNK;
}

// Padded with zeros to whole chunks.
bool elements_allocate(forces *f, elements *e, size_t count, size_t indices, size_t fields);

static inline uint32_t *element_index(const elements *e, size_t item, size_t indices, size_t k)
{
    return e->indices + sliced(item, indices) + k * SLICE;
}

static inline size_t element_field(size_t item, size_t fields, size_t k)
{
    return sliced(item, fields) + k * SLICE;
}

// A side is 3 * face + k.
static inline size_t side_sign(uint32_t side)
{
    return element_field(side / 3, FACE_FIELDS, FACE_HINGE_SIGN + side % 3);
}

// A border's turn has the sense of its face.
static inline double turn_sign(const forces *f, uint32_t side)
{
    return real_get(f->faces.fields, side_sign(side)) < 0 ? -1 : 1;
}

// The fans, and the pattern of the system's edge part.
bool fans_build(forces *f, const model *m);

// The hinges, their place in the faces, and the constant matrix that stands for their Hessian.
bool bending_build(forces *f, const model *m);
