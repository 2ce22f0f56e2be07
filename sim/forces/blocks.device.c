// The passes of device_blocks.h.
#include "sim/forces/crease_term.h"
#include "sim/forces/device_blocks.h"
#include "sim/math/concurrent_sets.h"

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

PASS(list_entries)
{
    const device_blocks *b = CONTEXT(device_blocks);
    GLOBAL const uint32_t *links = b->links.items;
    GLOBAL uint32_t *unsorted = b->unsorted.items;
    FOR_EACH (row, span_of(GROUP, CHUNK, b->forces->system->rows)) {
        const uint32_t head = b->heads[row];
        uint32_t count = 0;
        for (uint32_t link = head; link; link = links[link - 1])
            count++;
        const uint32_t first = count > 0 ? word_add(b->cursor, count) : 0;
        for (uint32_t link = head, at = first; link; link = links[link - 1])
            unsorted[at++] = link - 1;
        b->runs[row] = (span){first, first + count};
        b->heads[row] = b->lengths[row] = 0;
        if (row % SLICE == 0)
            b->widths[row / SLICE] = 0;
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_LISTED(n, b, per_entry)                                                           \
    for (uint32_t n = GROUP * THREADS + THREAD, n##_end = *(b)->cursor * (per_entry); n < n##_end; \
         n += entry_groups(b, per_entry) * THREADS)
// NOLINTEND(bugprone-macro-parentheses)

PASS(rank_entries)
{
    const device_blocks *b = CONTEXT(device_blocks);
    FOR_EACH_LISTED (n, b, 1) {
        const uint32_t entry = b->unsorted.items[n];
        uint32_t rows[4], own = 0;
        for (uint32_t k = 0; k < 4; k++) {
            rows[k] = row_of_point(b, entry / 4, (int)k);
            own = k == entry % 4 ? rows[k] : own;
        }
        const span run = b->runs[own];
        uint32_t place = run.first;
        FOR_SPAN (other, run)
            place += other != n && entry_precedes(b, b->unsorted.items[other], entry);
        b->entries.items[place] = entry;
        for (uint32_t k = 0; k < 4; k++)
            b->columns.items[4 * place + k] =
                rows[k] != own || k == entry % 4 ? rows[k] : NO_PARTICLE;
    }
}

HELPER uint32_t row_of_target(const device_blocks *b, uint32_t target)
{
    return b->columns.items[target / 4 * 4 + b->entries.items[target / 4] % 4];
}

HELPER enum target_role role_of(const device_blocks *b, uint32_t target, uint32_t row)
{
    GLOBAL const uint32_t *columns = b->columns.items;
    const uint32_t column = columns[target];
    bool follows = column == NO_PARTICLE;
    for (uint32_t earlier = 4 * b->runs[row].first; earlier < target / 4 * 4 + 4; earlier += 4)
        for (uint32_t k = 0; k < 4; k++)
            follows |= (columns[earlier + k] == column) & (earlier + k < target);
    if (follows || column == row)
        return follows ? TARGET_FOLLOWS : TARGET_ON_DIAGONAL;
    return slot_of_column(&b->forces->system->parts[PART_EDGE], row, column) == NO_SLOT
               ? TARGET_DYNAMIC
               : TARGET_ALONG_EDGE;
}

PASS(find_roles)
{
    const device_blocks *b = CONTEXT(device_blocks);
    const linear_system *s = b->forces->system;
    FOR_EACH_LISTED (target, b, 4) {
        const uint32_t row = row_of_target(b, target), column = b->columns.items[target];
        const enum target_role role = role_of(b, target, row);
        b->roles.items[target] = (uint8_t)role;
        if (role != TARGET_DYNAMIC)
            continue;
        word_max(&b->widths[row / SLICE], word_add(&b->lengths[row], 1U) + 1);
        if (column < row)
            set_union_at_once(s->joined, s->slice_piece[row / SLICE],
                              s->slice_piece[column / SLICE]);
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

HELPER void clear_slot(GLOBAL const sparse_part *part, uint32_t slot, uint32_t row, uint32_t column)
{
    const size_t at = (size_t)slot * SLICE + row % SLICE;
    const reals value = part->value;
    part->column[at] = column;
    for (size_t k = 0; k < BLOCK_FIELDS; k++)
        real_set(value, sliced(at, BLOCK_FIELDS) + k * SLICE, 0);
}

PASS(pad_rows)
{
    const device_blocks *b = CONTEXT(device_blocks);
    GLOBAL const sparse_part *part = &b->forces->system->parts[PART_DYNAMIC];
    FOR_EACH (row, span_of(GROUP, CHUNK, b->forces->system->rows)) {
        const span unused = {part->start[row / SLICE] + b->lengths[row],
                             part->start[row / SLICE + 1]};
        FOR_SPAN (slot, unused)
            clear_slot(part, slot, row, row);
    }
}

// What all of a row's entries add to its right-hand side and to its own block.
HELPER void gather_diagonal(const device_blocks *b, uint32_t row)
{
    const trial *t = b->trial;
    vec3 force = {0, 0, 0};
    sym3 stiffness = sym3_identity(0);
    uint32_t particle = NO_PARTICLE;
    bool is_held = false;
    FOR_SPAN (n, b->runs[row]) {
        const uint32_t term = b->entries.items[n] / 4, i = b->entries.items[n] % 4;
        if (term < b->term_count) {
            GLOBAL const block_term *s = numbered_term(b, term);
            particle = s->particles[i];
            force = vec3_mad(force, s->weight[i], s->force);
            is_held |= s->on_collider;
            stiffness =
                sym3_add(stiffness, sym3_scale(term_outside_weight(s, (int)i), s->stiffness));
        } else if (b->forces->damped[t->system->slice_piece[row / SLICE]]) {
            const crease_term c = crease_at(b->forces, term - b->term_count, 0);
            crease_damp(b->forces, &c, (int)i);
        }
    }
    if (particle != NO_PARTICLE)
        trial_add_force(t, particle, force);
    if (is_held)
        trial_add_stiffness(t, particle, 1, stiffness);
}

HELPER mat3 block_of_target(const device_blocks *b, uint32_t target)
{
    const uint32_t entry = b->entries.items[target / 4], term = entry / 4;
    if (term < b->term_count)
        return term_block(b->trial, numbered_term(b, term), (int)(entry % 4), (int)(target % 4));
    const crease_term c = crease_at(b->forces, term - b->term_count, 0);
    return crease_block(&c, (int)(entry % 4), (int)(target % 4));
}

// The search for the next target is a loop of its own, so that threads find their blocks together.
HELPER mat3 sum_column(const device_blocks *b, uint32_t target, uint32_t end)
{
    GLOBAL const uint32_t *columns = b->columns.items;
    const uint32_t column = columns[target];
    mat3 sum = {0};
    while (target < end) {
        const mat3 block = block_of_target(b, target);
        for (int k = 0; k < 3; k++)
            sum.row[k] = vec3_add(sum.row[k], block.row[k]);
        do
            target++;
        while (target < end && columns[target] != column);
    }
    return sum;
}

HELPER void gather_column(const device_blocks *b, uint32_t target, uint32_t row, bool is_dynamic)
{
    GLOBAL const sparse_part *part =
        &b->forces->system->parts[is_dynamic ? PART_DYNAMIC : PART_EDGE];
    const uint32_t column = b->columns.items[target];
    const span run = b->runs[row];
    uint32_t slot = is_dynamic ? part->start[row / SLICE] : slot_of_column(part, row, column);
    if (is_dynamic) {
        for (uint32_t earlier = 4 * run.first; earlier < target; earlier++)
            slot += b->roles.items[earlier] == TARGET_DYNAMIC;
        clear_slot(part, slot, row, column);
    }
    add_to_slot(part->value, slot, row, sum_column(b, target, 4 * run.end));
}

PASS(gather_terms)
{
    const device_blocks *b = CONTEXT(device_blocks);
    FOR_EACH_LISTED (target, b, 4) {
        const uint8_t role = b->roles.items[target];
        if (role == TARGET_ON_DIAGONAL)
            gather_diagonal(b, row_of_target(b, target));
        else if (role != TARGET_FOLLOWS)
            gather_column(b, target, row_of_target(b, target), role == TARGET_DYNAMIC);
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
