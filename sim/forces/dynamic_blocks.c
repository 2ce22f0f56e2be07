#include "sim/forces/dynamic_blocks.h"

#include "sim/forces/device_blocks.h"

#include <string.h>

// A block that lies along no edge.
typedef struct row_block {
    uint32_t column;
    uint32_t next; // of the same row, counted from 1
} row_block;

// Marks a slot of the dynamic part, counted from its slice's first; any other is the edge part's.
#define DYNAMIC_SLOT 0x80000000U

// Each chunk gathers what falls on its own rows, so threads share nothing. It goes through its
// terms twice: to find their blocks' slots, and once the dynamic part has been sized, to add to
// them.
typedef struct chunk_blocks {
    LIST(const block_term *) terms;
    LIST(const crease_term *) creases;
    LIST(row_block) blocks;
    LIST(uint32_t) slots;
    size_t cursor;         // into those
    uint32_t first[CHUNK]; // the latest block of each row, counted from 1
    uint32_t lengths[CHUNK];
    bool failed;
} chunk_blocks;

typedef struct job {
    dynamic_blocks *l;
    const trial *t;
} job;

bool dynamic_blocks_build(dynamic_blocks *l, const forces *f)
{
    const uint32_t chunks = f->system->chunks;
    *l = (dynamic_blocks){.forces = f};
    l->chunks = POOL_NEW(&l->memory, chunk_blocks, chunks);
    l->chunk_count = l->chunks ? chunks : 0;
    return l->chunks != NULL;
}

void dynamic_blocks_free(dynamic_blocks *l)
{
    for (uint32_t chunk = 0; chunk < l->chunk_count; chunk++) {
        LIST_FREE(&l->chunks[chunk].terms);
        LIST_FREE(&l->chunks[chunk].creases);
        LIST_FREE(&l->chunks[chunk].blocks);
        LIST_FREE(&l->chunks[chunk].slots);
    }
    pool_free(&l->memory);
}

bool dynamic_blocks_mirror(dynamic_blocks *l, const trial *t, mirror *m)
{
    l->device = device_blocks_open(l->forces, t, &l->memory, m);
    l->had_terms = false;
    return l->device != NULL;
}

static void list_term(dynamic_blocks *l, const block_term *s)
{
    for (int k = 0; k < 4; k++) {
        if (s->particles[k] == NO_PARTICLE)
            continue;
        chunk_blocks *c = &l->chunks[l->forces->model->rows[s->particles[k]] / CHUNK];
        const bool listed = c->terms.count > 0 && c->terms.items[c->terms.count - 1] == s;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): it is a list of pointers
        l->out_of_memory |= !listed && !LIST_PUSH(&c->terms, s);
    }
}

void dynamic_blocks_add(dynamic_blocks *l, const block_term *first, size_t count, size_t stride)
{
    l->has_terms |= count > 0;
    if (l->device)
        device_blocks_add(l->device, first, (uint32_t)count, (uint32_t)stride);
    for (size_t n = 0; !l->device && n < count; n++)
        list_term(l, (const block_term *)((const char *)first + n * stride));
}

void dynamic_blocks_add_crease(dynamic_blocks *l, const crease_term *s)
{
    for (int k = 0; k < 4; k++) {
        chunk_blocks *c = &l->chunks[s->rows[k] / CHUNK];
        const bool listed = c->creases.count > 0 && c->creases.items[c->creases.count - 1] == s;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): it is a list of pointers
        l->out_of_memory |= !listed && !LIST_PUSH(&c->creases, s);
    }
}

// ---- The pattern -------------------------------------------------------------------------------

static uint32_t find_slot(const sparse_part *edges, chunk_blocks *c, uint32_t row, uint32_t column)
{
    const uint32_t along_edge = slot_of_column(edges, row, column);
    if (along_edge != NO_SLOT)
        return along_edge;
    uint32_t slot = c->lengths[row % CHUNK];
    for (uint32_t at = c->first[row % CHUNK]; at; at = c->blocks.items[at - 1].next, slot--)
        if (c->blocks.items[at - 1].column == column)
            return DYNAMIC_SLOT | (slot - 1);
    c->failed |= !LIST_PUSH(&c->blocks, ((row_block){column, c->first[row % CHUNK]}));
    if (c->failed)
        return 0;
    c->first[row % CHUNK] = (uint32_t)c->blocks.count;
    return DYNAMIC_SLOT | c->lengths[row % CHUNK]++;
}

static inline void term_rows(const trial *t, const block_term *s, uint32_t rows[4])
{
    for (int k = 0; k < 4; k++)
        rows[k] = term_row(t, s, k);
}

static void find_slots(const trial *t, chunk_blocks *c, uint32_t chunk, const uint32_t rows[4])
{
    c->failed |= !LIST_RESERVE(&c->slots, c->slots.count + 12);
    for (int i = 0; i < 4 && !c->failed; i++)
        for (int j = 0; j < 4 && rows[i] / CHUNK == chunk; j++)
            if (rows[j] != rows[i] && rows[j] != NO_PARTICLE)
                c->slots.items[c->slots.count++] =
                    find_slot(&t->system->parts[PART_EDGE], c, rows[i], rows[j]);
}

// Counts the slots that each slice needs.
static void gather_chunk(void *context, uint32_t chunk)
{
    const job *j = context;
    chunk_blocks *c = &j->l->chunks[chunk];
    uint32_t *widths = j->t->system->parts[PART_DYNAMIC].start + 1 + (size_t)chunk * CHUNK_SLICES;
    memset(widths, 0, CHUNK_SLICES * sizeof *widths);
    memset(c->first, 0, sizeof c->first);
    memset(c->lengths, 0, sizeof c->lengths);
    c->blocks.count = c->slots.count = c->cursor = 0;
    for (size_t n = 0; n < c->terms.count; n++) {
        uint32_t rows[4];
        term_rows(j->t, c->terms.items[n], rows);
        find_slots(j->t, c, chunk, rows);
    }
    for (size_t n = 0; n < c->creases.count; n++)
        find_slots(j->t, c, chunk, c->creases.items[n]->rows);
    for (uint32_t row = 0; row < CHUNK; row++)
        widths[row / SLICE] =
            c->lengths[row] > widths[row / SLICE] ? c->lengths[row] : widths[row / SLICE];
}

// Sets the columns, and clears the values.
static void lay_out_chunk(const sparse_part *part, const chunk_blocks *c, uint32_t chunk)
{
    const size_t slot_bytes = (size_t)SLICE * BLOCK_FIELDS * real_size(part->value.is_double);
    const uint32_t *start = part->start + (size_t)chunk * CHUNK_SLICES;
    memset((char *)part->value.data + start[0] * slot_bytes, 0,
           (start[CHUNK_SLICES] - start[0]) * slot_bytes);
    for (uint32_t row = 0; row < CHUNK; row++) {
        uint32_t *columns = part->column + (size_t)start[row / SLICE] * SLICE + row % SLICE;
        size_t slot = start[row / SLICE + 1] - start[row / SLICE];
        while (slot > c->lengths[row])
            columns[--slot * SLICE] = chunk * CHUNK + row;
        for (uint32_t at = c->first[row]; at; at = c->blocks.items[at - 1].next)
            columns[--slot * SLICE] = c->blocks.items[at - 1].column;
    }
}

// ---- The values --------------------------------------------------------------------------------

// To the row's block in the next of the slots that were found.
static inline void add_block(const trial *t, chunk_blocks *c, uint32_t row, mat3 block)
{
    const uint32_t found = c->slots.items[c->cursor++];
    const sparse_part *part = &t->system->parts[found & DYNAMIC_SLOT ? PART_DYNAMIC : PART_EDGE];
    const size_t slot =
        found & DYNAMIC_SLOT ? part->start[row / SLICE] + (found ^ DYNAMIC_SLOT) : found;
    add_to_slot(part->value, slot, row, block);
}

static void add_term(const trial *t, chunk_blocks *c, uint32_t chunk, const block_term *s)
{
    uint32_t rows[4];
    term_rows(t, s, rows);
    for (int i = 0; i < 4; i++) {
        if (rows[i] / CHUNK != chunk)
            continue;
        term_add_to_row(t, s, i);
        for (int j = 0; j < 4; j++)
            if (rows[j] != rows[i] && rows[j] != NO_PARTICLE)
                add_block(t, c, rows[i], term_block(t, s, i, j));
    }
}

static void add_crease(const job *own, chunk_blocks *c, uint32_t chunk, const crease_term *s)
{
    for (int i = 0; i < 4; i++) {
        if (s->rows[i] / CHUNK != chunk)
            continue;
        crease_damp(own->l->forces, s, i);
        for (int j = 0; j < 4; j++)
            if (s->rows[j] != s->rows[i])
                add_block(own->t, c, s->rows[i], crease_block(s, i, j));
    }
}

static void fill_chunk(void *context, uint32_t chunk)
{
    const job *j = context;
    chunk_blocks *c = &j->l->chunks[chunk];
    lay_out_chunk(&j->t->system->parts[PART_DYNAMIC], c, chunk);
    for (size_t n = 0; n < c->terms.count; n++)
        add_term(j->t, c, chunk, c->terms.items[n]);
    for (size_t n = 0; n < c->creases.count; n++)
        add_crease(j, c, chunk, c->creases.items[n]);
    c->terms.count = c->creases.count = 0;
}

bool dynamic_blocks_assemble(dynamic_blocks *l, const trial *t)
{
    l->has_terms |= l->forces->has_creases;
    if (!l->has_terms && !l->had_terms)
        return true;
    l->had_terms = l->has_terms;
    l->has_terms = false;
    if (l->device)
        return device_blocks_assemble(l->device);
    team_for(t->threads, l->chunk_count, gather_chunk, &(job){l, t});
    for (uint32_t chunk = 0; chunk < l->chunk_count; chunk++)
        l->out_of_memory |= l->chunks[chunk].failed;
    if (l->out_of_memory || !system_size_part(t->system, PART_DYNAMIC))
        return false;
    team_for(t->threads, l->chunk_count, fill_chunk, &(job){l, t});
    return true;
}
