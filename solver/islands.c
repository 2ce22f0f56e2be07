#include "solver/islands.h"

// Union-find, in which `next` is a piece's parent and a root is the least of its set.
static uint32_t root_of(system_piece *pieces, uint32_t k)
{
    while (pieces[k].next != k)
        k = pieces[k].next = pieces[pieces[k].next].next;
    return k;
}

static void join_coupled(linear_system *s)
{
    const sparse_part *part = &s->parts[PART_DYNAMIC];
    for (uint32_t k = 0; k < s->piece_count; k++)
        s->pieces[k].next = s->mirror ? s->joined[k] : k;
    for (uint32_t k = 0; !s->mirror && s->piece_count > 1 && k < s->piece_count; k++) {
        const span own = s->pieces[k].slices;
        const size_t end = (size_t)part->start[own.end] * SLICE;
        for (size_t at = (size_t)part->start[own.first] * SLICE; at < end; at++) {
            if (part->column[at] < own.first * SLICE) { // the pattern is symmetric
                const uint32_t a = root_of(s->pieces, k);
                const uint32_t b = root_of(s->pieces, s->slice_piece[part->column[at] / SLICE]);
                s->pieces[a > b ? a : b].next = a > b ? b : a;
            }
        }
    }
}

static void number_islands(linear_system *s)
{
    s->island_count = 0;
    for (uint32_t k = 0; k < s->piece_count; k++) {
        const uint32_t root = root_of(s->pieces, k);
        s->pieces[k].island = root == k ? s->island_count++ : s->pieces[root].island;
        s->islands[s->pieces[k].island] = (island){.first_piece = NO_PIECE};
    }
    for (uint32_t k = s->piece_count; k-- > 0;) {
        system_piece *p = &s->pieces[k];
        island *own = &s->islands[p->island];
        p->next = own->first_piece;
        own->first_piece = k;
        own->slice_count += p->slices.end - p->slices.first;
    }
}

// Returns the number of the segment after the piece's last.
static uint32_t list_segments(linear_system *s, const system_piece *p, double goal, uint32_t k)
{
    for (uint32_t first = p->slices.first; first < p->slices.end; first += SEGMENT_SLICES, k++) {
        const bool is_last = p->slices.end - first <= SEGMENT_SLICES;
        s->segments[k] = (segment){first,
                                   is_last ? p->slices.end : first + SEGMENT_SLICES,
                                   s->islands[p->island].first_segment,
                                   0,
                                   p->slices.first,
                                   p->slices.end,
                                   p->first_parent};
        for (size_t field = 0; field < SEGMENT_FIELDS; field++)
            real_set(s->segment_scalars, (size_t)k * SEGMENT_FIELDS + field,
                     field != SEGMENT_GOAL ? 0
                     : is_last             ? goal
                                           : -1);
    }
    return k;
}

void islands_find(linear_system *s, bool with_goals)
{
    join_coupled(s);
    number_islands(s);
    uint32_t end = 0;
    for (island *own = s->islands; own < s->islands + s->island_count; own++) {
        own->first_segment = end;
        for (uint32_t k = own->first_piece; k != NO_PIECE; k = s->pieces[k].next)
            end = list_segments(s, &s->pieces[k], with_goals ? s->pieces[k].goal : 0, end);
        for (uint32_t k = own->first_segment; k < end; k++)
            s->segments[k].island_end = end;
    }
}
