// The passes of device_blocks.h.
#include "sim/forces/crease_term.h"
#include "sim/forces/device_blocks.h"

// NO_PARTICLE for a point that has no blocks.
HELPER uint32_t row_of_point(const device_blocks *b, uint32_t term, int k)
{
    if (term < b->term_count)
        return term_row(b->trial, numbered_term(b, term), k);
    const uint32_t index = term - b->term_count;
    return hinge_is_crease(b->forces, index) ? hinge_row(b->forces, index, (size_t)k) : NO_PARTICLE;
}

PASS(link_terms)
{
    const device_blocks *b = CONTEXT(device_blocks);
    const linear_system *s = b->forces->system;
    const span own = {GROUP * CHUNK, (GROUP + 1) * CHUNK};
    FOR_EACH (term, own) {
        if (term == 0)
            *b->cursor = 0;
        if (term < s->piece_count)
            s->joined[term] = term;
        for (int k = 0; k < 4 && term < b->term_count + b->hinge_count; k++) {
            const uint32_t row = row_of_point(b, term, k), entry = 4 * term + (uint32_t)k;
            if (row != NO_PARTICLE)
                b->links.items[entry] = word_swap(&b->heads[row], entry + 1);
        }
    }
}

// ---- The pattern -------------------------------------------------------------------------------

HELPER bool entry_precedes(const device_blocks *b, uint32_t first, uint32_t second)
{
    const uint32_t array = array_of_term(b, first / 4);
    if (array == b->array_count || array != array_of_term(b, second / 4))
        return first < second;
    GLOBAL const block_term *p = numbered_term(b, first / 4), *q = numbered_term(b, second / 4);
    if (p->key != q->key)
        return p->key < q->key;
    for (int k = 0; k < 4; k++)
        if (p->particles[k] != q->particles[k])
            return p->particles[k] < q->particles[k];
    return first % 4 < second % 4;
}

// Shell's method, since a coarse particle may lie on a thousand fine ones.
HELPER void sort_run(const device_blocks *b, GLOBAL uint32_t *entries, uint32_t count)
{
    for (uint32_t gap = count; gap > 1;) {
        gap = gap < 6 ? 1 : gap / 3;
        for (uint32_t n = gap; n < count; n++) {
            const uint32_t entry = entries[n];
            uint32_t at = n;
            for (; at >= gap && entry_precedes(b, entry, entries[at - gap]); at -= gap)
                entries[at] = entries[at - gap];
            entries[at] = entry;
        }
    }
}

HELPER span list_entries(const device_blocks *b, uint32_t row)
{
    uint32_t count = 0;
    for (uint32_t link = b->heads[row]; link; link = b->links.items[link - 1])
        count++;
    if (count == 0)
        return (span){0, 0};
    const uint32_t first = word_add(b->cursor, count);
    for (uint32_t link = b->heads[row], at = first; link; link = b->links.items[link - 1])
        b->entries.items[at++] = link - 1;
    b->heads[row] = 0;
    sort_run(b, b->entries.items + first, count);
    return (span){first, first + count};
}

// A concurrent union-find, which hangs the greater root under the lesser.
HELPER void join_pieces(GLOBAL uint32_t *joined, uint32_t a, uint32_t b)
{
    while (a != b) {
        const uint32_t greater = max_u32(a, b);
        b = min_u32(a, b);
        a = word_read(&joined[greater]);
        a = a == greater ? word_compare_swap(&joined[greater], greater, b) : a;
        a = a == greater ? b : a;
    }
}

// Returns how many blocks the row needs that lie along no edge.
HELPER uint32_t list_columns(const device_blocks *b, uint32_t row, span run)
{
    const linear_system *s = b->forces->system;
    GLOBAL uint32_t *columns = b->columns.items + (size_t)3 * run.first;
    const uint32_t own = s->slice_piece[row / SLICE];
    uint32_t count = 0, last_joined = own;
    FOR_SPAN (n, run) {
        for (int j = 0; j < 4; j++) {
            const uint32_t column = row_of_point(b, b->entries.items[n] / 4, j);
            if (column == row || column == NO_PARTICLE ||
                slot_of_column(&s->parts[PART_EDGE], row, column) != NO_SLOT)
                continue;
            uint32_t at = 0;
            while (at < count && columns[at] != column)
                at++;
            columns[at] = column;
            count += at == count;
            const uint32_t other = s->slice_piece[column / SLICE];
            if (other < own && other != last_joined)
                join_pieces(s->joined, own, last_joined = other);
        }
    }
    return count;
}

PASS(sort_rows)
{
    const device_blocks *b = CONTEXT(device_blocks);
    const linear_system *s = b->forces->system;
    FOR_EACH (row, span_of(GROUP, CHUNK, s->rows)) {
        b->runs[row] = list_entries(b, row);
        b->lengths[row] = b->finds_pattern ? list_columns(b, row, b->runs[row]) : 0;
    }
    SYNC();
    FOR_EACH (slice, span_of(GROUP, CHUNK_SLICES, s->slices)) {
        uint32_t width = 0;
        FOR_SPAN (row, span_of(slice, SLICE, s->rows))
            width = max_u32(width, b->lengths[row]);
        b->widths[slice] = width;
    }
}

// A prefix sum, by one group.
PASS(sum_widths)
{
    SHARED uint32_t sums[CHUNK];
    const device_blocks *b = CONTEXT(device_blocks);
    const linear_system *s = b->forces->system;
    const span own = span_of(THREAD, groups_of(THREADS, s->slices), s->slices);
    uint32_t sum = 0;
    FOR_SPAN (slice, own)
        sum += b->widths[slice];
    sums[THREAD] = sum;
    SYNC();
    sum = 0;
    for (uint32_t k = 0; k != THREAD; k++)
        sum += sums[k];
    FOR_SPAN (slice, own)
        s->parts[PART_DYNAMIC].start[slice + 1] = sum += b->widths[slice];
}

// ---- The values --------------------------------------------------------------------------------

HELPER void lay_out_row(const device_blocks *b, uint32_t row)
{
    GLOBAL const sparse_part *part = &b->forces->system->parts[PART_DYNAMIC];
    const span slots = {part->start[row / SLICE], part->start[row / SLICE + 1]};
    FOR_SPAN (slot, slots) {
        const size_t at = (size_t)slot * SLICE + row % SLICE, n = slot - slots.first;
        part->column[at] =
            n < b->lengths[row] ? b->columns.items[(size_t)3 * b->runs[row].first + n] : row;
        for (size_t k = 0; k < BLOCK_FIELDS; k++)
            real_set(part->value, sliced(at, BLOCK_FIELDS) + k * SLICE, 0);
    }
}

HELPER void add_in_column(const linear_system *s, uint32_t row, uint32_t column, mat3 value)
{
    uint32_t slot = slot_of_column(&s->parts[PART_EDGE], row, column);
    GLOBAL const sparse_part *part = &s->parts[slot == NO_SLOT ? PART_DYNAMIC : PART_EDGE];
    slot = slot == NO_SLOT ? slot_of_column(part, row, column) : slot;
    add_to_slot(part->value, slot, row, value);
}

HELPER void gather_entry(const device_blocks *b, uint32_t row, uint32_t term, int i)
{
    const trial *t = b->trial;
    if (term < b->term_count) {
        GLOBAL const block_term *s = numbered_term(b, term);
        term_add_to_row(t, s, i);
        for (int j = 0; j < 4; j++)
            if (term_row(t, s, j) != row && term_row(t, s, j) != NO_PARTICLE)
                add_in_column(t->system, row, term_row(t, s, j), term_block(t, s, i, j));
    } else {
        const crease_term c = crease_at(b->forces, term - b->term_count, 0);
        crease_damp(b->forces, &c, i);
        for (int j = 0; j < 4; j++)
            if (c.rows[j] != row)
                add_in_column(t->system, row, c.rows[j], crease_block(&c, i, j));
    }
}

PASS(gather_terms)
{
    const device_blocks *b = CONTEXT(device_blocks);
    FOR_EACH (row, span_of(GROUP, CHUNK, b->forces->system->rows)) {
        lay_out_row(b, row);
        FOR_SPAN (n, b->runs[row])
            gather_entry(b, row, b->entries.items[n] / 4, (int)(b->entries.items[n] % 4));
    }
}

PASS(sum_crease_work)
{
    const forces *f = CONTEXT(forces);
    FOR_EACH (index, span_of(GROUP, CHUNK, f->hinges.count)) {
        if (hinge_is_crease(f, index)) {
            const crease_term c = crease_at(f, index, f->conditions.h);
            const uint32_t k = crease_piece(f, &c);
            fixed_add(&f->crease_work[k], crease_work(f, &c) / f->model->pieces[k].mass);
        }
    }
}
