#include "sim/forces/device_blocks.h"

#include "solver/pass.h"

device_blocks *device_blocks_open(const forces *f, const trial *t, pool *memory, mirror *m)
{
    const size_t rows = f->system->rows, slices = f->system->slices;
    device_blocks *b = POOL_NEW(memory, device_blocks, 1);
    if (!b)
        return NULL;
    *b = (device_blocks){.trial = t,
                         .forces = f,
                         .heads = POOL_NEW(memory, uint32_t, rows),
                         .cursor = POOL_NEW(memory, uint32_t, 1),
                         .runs = POOL_NEW(memory, span, rows),
                         .lengths = POOL_NEW(memory, uint32_t, rows),
                         .widths = POOL_NEW(memory, uint32_t, slices)};
    mirror_add(m, b, sizeof *b, MIRROR_WATCHED);
    MIRROR_LINKS(m, &b->trial, &b->forces, &b->links.items, &b->entries.items, &b->columns.items);
    for (int k = 0; k < MAX_TERM_ARRAYS; k++)
        mirror_link(m, &b->arrays[k].first);
    MIRROR(m, b->heads, rows, MIRROR_BLANK);
    MIRROR(m, b->cursor, 1, MIRROR_BLANK);
    MIRROR(m, b->runs, rows, MIRROR_BLANK);
    MIRROR(m, b->lengths, rows, MIRROR_BLANK);
    MIRROR(m, b->widths, slices, MIRROR_BLANK);
    return memory->failed ? NULL : b;
}

void device_blocks_add(device_blocks *b, const block_term *first, uint32_t count, uint32_t stride)
{
    b->term_count += count;
    if (count > 0)
        b->arrays[b->array_count++] = (term_array){(const char *)first, stride, b->term_count};
}

static void forget_terms(device_blocks *b)
{
    b->array_count = b->term_count = 0;
}

// The lists have room for every entry there can be, so they never overflow.
static void sort_entries(device_blocks *b, bool finds_pattern)
{
    const linear_system *s = b->forces->system;
    mirror *m = s->mirror;
    b->finds_pattern = finds_pattern;
    b->hinge_count = finds_pattern && b->forces->has_creases ? b->forces->hinges.count : 0;
    const size_t terms = (size_t)b->term_count + b->hinge_count;
    MIRROR_RESERVE(m, &b->links, 4 * terms + 1, MIRROR_BLANK);
    MIRROR_RESERVE(m, &b->entries, 4 * terms + 1, MIRROR_BLANK);
    MIRROR_RESERVE(m, &b->columns, 12 * terms + 1, MIRROR_BLANK);
    MIRROR_RUN(m, link_terms, max_u32((uint32_t)terms, s->piece_count), b);
    MIRROR_RUN(m, sort_rows, s->rows, b);
}

void device_blocks_index(device_blocks *b)
{
    sort_entries(b, false);
    forget_terms(b);
}

bool device_blocks_assemble(device_blocks *b)
{
    linear_system *s = b->forces->system;
    uint32_t *slots = &s->parts[PART_DYNAMIC].start[s->slices];
    sort_entries(b, true);
    MIRROR_RUN(s->mirror, sum_widths, 1, b);
    MIRROR_FETCH(s->mirror, s->joined, s->piece_count);
    const bool ok = !FETCH_NOW(s, slots, 1) || system_size_slots(s, PART_DYNAMIC, *slots);
    if (ok)
        MIRROR_RUN(s->mirror, gather_terms, s->rows, b);
    forget_terms(b);
    return ok;
}
