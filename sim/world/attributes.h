// The attributes of the mesh: arrays in the state with a value for each vertex, face or hinge. One
// table says how each is allocated, carried to a new topology and stored.
#pragma once

#include "sim/model/model.h"

// A hinge goes by its edge in the model.
typedef enum attribute_domain { PER_VERTEX, PER_FACE, PER_HINGE, DOMAIN_COUNT } attribute_domain;

// It decides the size, and the format in a checkpoint.
typedef enum attribute_type {
    TYPE_BYTE,
    TYPE_INDEX,
    TYPE_REAL,
    TYPE_VEC3,
    TYPE_FLOAT,
    TYPE_FLOAT4,
    TYPE_FILTER_CONTACT,
    TYPE_LAST_LOAD,
} attribute_type;

// Makes one value from two: that of a new vertex from the ends of the edge that it splits, or that
// of a merged face or hinge from its halves. `out` is zero beforehand.
//
// The other way needs no rule: the halves of a face or hinge each take its value, and a merged
// vertex's is dropped. A hinge inside a face that was split starts at zero.
typedef void blend_rule(void *out, const void *a, const void *b);
blend_rule blend_reals, blend_vectors;

typedef enum attribute_use {
    USED_BY_PASSES,
    USED_WITH_HYSTERESIS, // by passes; it exists only then
    USED_WITH_PLASTICITY, // likewise
    USED_BY_CONTACT,      // by passes; contact fetches it
    USED_BY_HOST,
    SET_BY_HOST, // and read by passes
} attribute_use;

typedef struct attribute {
    size_t offset; // of the array's pointer in its owner
    attribute_domain domain;
    attribute_type type;
    uint32_t since;    // the first version of checkpoints that holds it; 0 if it lasts only a step
    blend_rule *blend; // NULL leaves zero
    attribute_use use;
} attribute;

static inline bool attribute_exists(const attribute *a, const model *m)
{
    return (a->use != USED_WITH_HYSTERESIS || m->has_hysteresis) &&
           (a->use != USED_WITH_PLASTICITY || m->has_plasticity);
}

typedef struct attribute_table {
    const attribute *rows;
    size_t count;
} attribute_table;

// Their owner is a `state`.
extern const attribute_table state_attributes;

uint32_t domain_size(const model *m, attribute_domain domain);
void *attribute_at(const attribute *a, const void *owner, size_t index);

// Zeroed, for the model, with room for the padding and extra hinges of forces/. These are false if
// there is no memory.
bool attributes_allocate(attribute_table table, void *owner, const model *m, pool *memory);

// The second fetches those that passes write and that outlast a step.
void attributes_mirror(attribute_table table, const void *owner, const model *m, mirror *to);
void attributes_fetch(attribute_table table, const void *owner, const model *m, mirror *from);

// From one topology to the next, in which at most one generation has been merged. `numbers` says
// what has become of each particle of the first.
bool attributes_transfer(attribute_table table, const void *from, const model *before, void *to,
                         const model *after, const uint32_t *numbers);

// The model's vertices, faces or hinges in an order that depends on the topology alone. NULL if
// there is no memory.
uint32_t *domain_order(const model *m, attribute_domain domain, pool *memory);
