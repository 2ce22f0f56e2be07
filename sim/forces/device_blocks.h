// The assembly of dynamic_blocks.h on a device, where terms come in no fixed order.
//
// Each term links itself into a list for each of its rows. A row's entries are ranked by the terms'
// keys, and each has a target in that row for each of its term's points. The first target in each
// column then adds up all that are in that column, so that the sums have one order.
#pragma once

#include "sim/forces/block_term.h"
#include "sim/forces/forces.h"

typedef struct term_array {
    GLOBAL const char *first;
    uint32_t stride, end; // bytes; and the number of the term after its last
} term_array;

enum { MAX_TERM_ARRAYS = 4 };

// The terms are numbered through the arrays, and then through the hinges. An entry is 4 times such
// a number, plus one of the term's points.
typedef GLOBAL struct device_blocks {
    GLOBAL const struct trial *trial;
    GLOBAL const struct forces *forces;
    term_array arrays[MAX_TERM_ARRAYS];
    uint32_t array_count, term_count, hinge_count;

    GLOBAL uint32_t *heads;      // (rows) the last entry that was linked, from 1
    MIRROR_LIST(uint32_t) links; // by entry: the one before it, likewise
    GLOBAL uint32_t *cursor;     // into `entries`
    GLOBAL span *runs;           // (rows) of those
    MIRROR_LIST(uint32_t) unsorted;
    MIRROR_LIST(uint32_t) entries;
    MIRROR_LIST(uint32_t) columns; // by target, four to a place in `entries`; or NO_PARTICLE
    MIRROR_LIST(uint8_t) roles;    // by target
    GLOBAL uint32_t *lengths;      // (rows) how many columns it has in the dynamic part
    GLOBAL uint32_t *widths;       // (slices) the most of those
} device_blocks;

enum target_role { TARGET_FOLLOWS, TARGET_ON_DIAGONAL, TARGET_ALONG_EDGE, TARGET_DYNAMIC };

// The host does not know how many entries there are, so threads may each take several.
enum { ENTRY_THREADS = 64, MAX_ENTRY_GROUPS = 4096 };

INLINE uint32_t entry_groups(const device_blocks *b, uint32_t per_entry)
{
    const size_t most = (size_t)4 * (b->term_count + b->hinge_count) * per_entry;
    return min_u32(groups_of(ENTRY_THREADS, most), MAX_ENTRY_GROUPS);
}

INLINE uint32_t array_of_term(const device_blocks *b, uint32_t term)
{
    uint32_t k = 0;
    while (k < b->array_count && term >= b->arrays[k].end)
        k++;
    return k;
}

INLINE GLOBAL const block_term *numbered_term(const device_blocks *b, uint32_t term)
{
    const uint32_t k = array_of_term(b, term), first = k > 0 ? b->arrays[k - 1].end : 0;
    return (GLOBAL const block_term *)(b->arrays[k].first +
                                       (size_t)(term - first) * b->arrays[k].stride);
}

// It lives in `memory`, and is NULL if that runs out.
device_blocks *device_blocks_open(const forces *f, const trial *t, pool *memory, mirror *m);

void device_blocks_add(device_blocks *b, const block_term *first, uint32_t count, uint32_t stride);

// Each of these takes the terms that have been added. The first is false if there is no memory. The
// second only lists the rows' entries, which hold until the next call.
bool device_blocks_assemble(device_blocks *b);
void device_blocks_index(device_blocks *b);
