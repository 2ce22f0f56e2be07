// Assembly of terms that come and go, such as contacts, stitches and stiff creases. A term couples
// up to four particles. Those that are no neighbours in the mesh get blocks in the system's dynamic
// part.
#pragma once

#include "sim/forces/block_term.h"
#include "sim/forces/crease_term.h"

typedef struct dynamic_blocks {
    const forces *forces;
    struct chunk_blocks *chunks;
    uint32_t chunk_count;
    struct device_blocks *device; // under a mirror, this does the work
    bool has_terms, had_terms;    // for this solve, and in the last
    bool out_of_memory;
    pool memory;
} dynamic_blocks;

// These are false if there is no memory.
bool dynamic_blocks_build(dynamic_blocks *l, const forces *f);
void dynamic_blocks_free(dynamic_blocks *l);
bool dynamic_blocks_mirror(dynamic_blocks *l, const trial *t, mirror *m);

// An array of terms, `stride` bytes apart. They must stay where they are until the assembly, which
// sums them in the order of these calls.
void dynamic_blocks_add(dynamic_blocks *l, const block_term *first, size_t count, size_t stride);
// On a device the assembly finds the creases itself.
void dynamic_blocks_add_crease(dynamic_blocks *l, const crease_term *s);
bool dynamic_blocks_assemble(dynamic_blocks *l, const trial *t);
