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
    MIRROR_LINKS(m, &b->trial, &b->forces, &b->links.items, &b->unsorted.items, &b->entries.items,
                 &b->columns.items, &b->roles.items);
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
static void sort_entries(device_blocks *b, bool with_hinges)
{
    const linear_system *s = b->forces->system;
    mirror *m = s->mirror;
    b->hinge_count = with_hinges && b->forces->has_creases ? b->forces->hinges.count : 0;
    const size_t terms = (size_t)b->term_count + b->hinge_count;
    MIRROR_RESERVE(m, &b->links, 4 * terms + 1, MIRROR_BLANK);
    MIRROR_RESERVE(m, &b->unsorted, 4 * terms + 1, MIRROR_BLANK);
    MIRROR_RESERVE(m, &b->entries, 4 * terms + 1, MIRROR_BLANK);
    MIRROR_RESERVE(m, &b->columns, 16 * terms + 1, MIRROR_BLANK);
    MIRROR_RESERVE(m, &b->roles, 16 * terms + 1, MIRROR_BLANK);
    MIRROR_RUN(m, link_terms, max_u32((uint32_t)terms, s->piece_count), b);
    MIRROR_RUN(m, list_entries, s->rows, b);
    mirror_run(m, "rank_entries", entry_groups(b, 1), ENTRY_THREADS, b);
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
    mirror_run(s->mirror, "find_roles", entry_groups(b, 4), ENTRY_THREADS, b);
    MIRROR_RUN(s->mirror, sum_widths, 1, b);
    MIRROR_FETCH(s->mirror, s->joined, s->piece_count);
    const bool ok = !FETCH_NOW(s, slots, 1) || system_size_slots(s, PART_DYNAMIC, *slots);
    if (ok) {
        mirror_run(s->mirror, "gather_terms", entry_groups(b, 4), ENTRY_THREADS, b);
        MIRROR_RUN(s->mirror, pad_rows, *slots > 0 ? s->rows : 0, b);
    }
    forget_terms(b);
    return ok;
}
