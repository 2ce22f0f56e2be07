#include "solver/precond/hierarchy.h"

#include <string.h>

// ---- The slices' graph -------------------------------------------------------------------------

static span entries_of(const linear_system *s, part_id id, uint32_t slice)
{
    return (span){s->parts[id].start[slice] * SLICE, s->parts[id].start[slice + 1] * SLICE};
}

bool slice_graph_build(slice_graph *g, const linear_system *s)
{
    pool_free(&g->memory);
    g->start = POOL_NEW(&g->memory, uint32_t, (size_t)s->slices + 1);
    g->node = POOL_NEW(&g->memory, uint32_t, s->slices);
    g->constrained = POOL_NEW(&g->memory, uint16_t, s->slices);
    g->neighbours.count = 0;
    uint32_t *seen_by = g->node; // counted from 1
    for (uint32_t slice = 0; !g->memory.failed && slice < s->slices; slice++) {
        for (part_id id = PART_EDGE; id <= PART_BEND; id++) {
            const span entries = entries_of(s, id, slice);
            for (uint32_t at = entries.first; at < entries.end; at++) {
                const uint32_t other = s->parts[id].column[at] / SLICE;
                if (other >= slice || seen_by[other] == slice + 1)
                    continue;
                if (!LIST_PUSH(&g->neighbours, other))
                    return false;
                seen_by[other] = slice + 1;
            }
        }
        g->start[slice + 1] = (uint32_t)g->neighbours.count;
    }
    return !g->memory.failed;
}

bool slice_graph_has_dynamic_part(const slice_graph *g, const linear_system *s)
{
    for (uint32_t slice = 0; slice < s->slices; slice++) {
        FOR_SPAN (at, entries_of(s, PART_DYNAMIC, slice)) {
            const uint32_t other = s->parts[PART_DYNAMIC].column[at] / SLICE;
            bool found = other >= slice;
            for (uint32_t k = g->start[slice]; !found && k < g->start[slice + 1]; k++)
                found = g->neighbours.items[k] == other;
            if (!found)
                return false;
        }
    }
    return true;
}

void slice_graph_free(slice_graph *g)
{
    LIST_FREE(&g->neighbours);
    pool_free(&g->memory);
}

// ---- Levels ------------------------------------------------------------------------------------

// NULL if there is no memory. It has room for this many nodes.
static level *add_level(hierarchy *h, size_t nodes)
{
    if ((h->depth == h->levels.count && !LIST_PUSH(&h->levels, (level){0})) ||
        !LIST_RESERVE(&h->levels.items[h->depth].nodes, nodes) || !LIST_RESIZE(&h->row, nodes) ||
        !LIST_RESIZE(&h->seen, nodes))
        return NULL;
    level *l = &h->levels.items[h->depth++];
    l->nodes.count = l->columns.count = h->row.count = 0;
    memset(h->seen.items, 0, nodes * sizeof *h->seen.items);
    return l;
}

// Notes a column of the row that is being built.
static void note_column(hierarchy *h, uint32_t row, uint32_t column)
{
    if (column < row && h->seen.items[column] != row + 1) {
        h->seen.items[column] = row + 1;
        h->row.items[h->row.count++] = column;
    }
}

static bool share_group(uint32_t a, uint32_t b)
{
    return a / GROUP_NODES == b / GROUP_NODES;
}

static uint32_t take_columns(const hierarchy *h, level *l, uint32_t row, bool inside)
{
    for (const uint32_t *column = h->row.items; column < h->row.items + h->row.count; column++) {
        l->columns.items[l->columns.count] = *column;
        l->columns.count += share_group(row, *column) == inside;
    }
    return (uint32_t)l->columns.count;
}

static bool finish_row(hierarchy *h, level *l, uint32_t row)
{
    if (!LIST_RESERVE(&l->columns, l->columns.count + h->row.count + 2))
        return false;
    half_row *lower = &l->nodes.items[row].lower;
    l->columns.items[l->columns.count++] = row;
    lower->first = (uint32_t)l->columns.count;
    lower->outside = take_columns(h, l, row, true);
    lower->end = take_columns(h, l, row, false);
    h->row.count = 0;
    return true;
}

// A counting sort by column. It keeps the rows in order, so those of the same group come first.
static bool list_mirrors(level *l)
{
    node *nodes = l->nodes.items;
    for (uint32_t row = 0; row < l->nodes.count; row++)
        FOR_SPAN (at, nodes[row].lower)
            nodes[l->columns.items[at]].upper.end++;
    uint32_t count = 0;
    for (uint32_t row = 0; row < l->nodes.count; row++) {
        const uint32_t first = count;
        count += nodes[row].upper.end;
        nodes[row].upper = (half_row){first, first, first};
    }
    if (!LIST_RESIZE(&l->mirrors, count))
        return false;
    for (uint32_t row = 0; row < l->nodes.count; row++) {
        FOR_SPAN (at, nodes[row].lower) {
            half_row *upper = &nodes[l->columns.items[at]].upper;
            l->mirrors.items[upper->end++] = (upper_block){row, at};
            upper->outside += at < nodes[row].lower.outside;
        }
    }
    return true;
}

static bool build_first_level(hierarchy *h, const linear_system *s, const slice_graph *g,
                              const island *own)
{
    level *l = add_level(h, own->slice_count);
    for (uint32_t k = own->first_piece; l && k != NO_PIECE; k = s->pieces[k].next) {
        for (uint32_t slice = s->pieces[k].slices.first; slice < s->pieces[k].slices.end; slice++) {
            g->node[slice] = (uint32_t)l->nodes.count;
            l->nodes.items[l->nodes.count++] = (node){.children = {slice, slice + 1}, .piece = k};
        }
    }
    for (uint32_t row = 0; l && row < l->nodes.count; row++) {
        const uint32_t slice = l->nodes.items[row].children.first;
        for (uint32_t k = g->start[slice]; k < g->start[slice + 1]; k++)
            note_column(h, row, g->node[g->neighbours.items[k]]);
        const span entries = entries_of(s, PART_DYNAMIC, slice);
        for (uint32_t at = entries.first; at < entries.end; at++)
            if (s->parts[PART_DYNAMIC].column[at] < slice * SLICE)
                note_column(h, row, g->node[s->parts[PART_DYNAMIC].column[at] / SLICE]);
        if (!finish_row(h, l, row))
            return false;
    }
    return l && list_mirrors(l);
}

static bool is_whole_piece(const level *l, uint32_t k)
{
    const node *n = &l->nodes.items[k];
    return (k == 0 || n[-1].piece != n->piece) &&
           (k + 1 == l->nodes.count || n[1].piece != n->piece);
}

static void group_nodes(level *fine, level *coarse)
{
    for (uint32_t k = 0; k < fine->nodes.count; k++) {
        node *child = &fine->nodes.items[k];
        node *last = coarse->nodes.items + coarse->nodes.count - (k > 0);
        const bool joins = k > 0 && k - last->children.first < BRANCH &&
                           (child->piece == child[-1].piece ||
                            (is_whole_piece(fine, k) && is_whole_piece(fine, k - 1)));
        if (joins)
            last->children.end++;
        else
            coarse->nodes.items[coarse->nodes.count++] =
                (node){.children = {k, k + 1}, .piece = child->piece};
        child->parent = (uint32_t)coarse->nodes.count - 1;
    }
}

static bool build_next_level(hierarchy *h)
{
    level *coarse = add_level(h, h->levels.items[h->depth - 1].nodes.count);
    if (!coarse)
        return false;
    level *fine = coarse - 1;
    group_nodes(fine, coarse);
    for (uint32_t row = 0; row < coarse->nodes.count; row++) {
        const span children = coarse->nodes.items[row].children;
        const uint32_t end = fine->nodes.items[children.end - 1].lower.end;
        for (uint32_t k = fine->nodes.items[children.first].lower.first; k < end; k++)
            note_column(h, row, fine->nodes.items[fine->columns.items[k]].parent);
        if (!finish_row(h, coarse, row))
            return false;
    }
    return list_mirrors(coarse);
}

// ---- The symbolic factorization ----------------------------------------------------------------

// Each step eliminates the node with the fewest neighbours, which then become a clique.
static void order_by_minimum_degree(top_factor *f, const level *l)
{
    const uint32_t count = (uint32_t)l->nodes.count;
    uint64_t neighbours[MAX_TOP_NODES] = {0}, left = 0;
    int degree[MAX_TOP_NODES];
    for (uint32_t k = 0; k < count; k++) {
        FOR_SPAN (at, l->nodes.items[k].lower)
            neighbours[k] |= BIT(l->columns.items[at]);
        FOR_SPAN (at, l->nodes.items[k].upper)
            neighbours[k] |= BIT(l->mirrors.items[at].column);
        degree[k] = __builtin_popcountll(neighbours[k]);
        left |= BIT(k);
    }
    for (uint8_t place = 0; place < count; place++) {
        uint64_t best = (uint64_t)__builtin_ctzll(left);
        FOR_BITS (k, left)
            best = degree[k] < degree[best] ? k : best;
        left &= ~BIT(best);
        f->node[place] = (uint8_t)best;
        f->place[best] = place;
        f->start[place + 1] = (uint16_t)(f->start[place] + 1 + degree[best]);
        FOR_BITS (k, neighbours[best]) {
            neighbours[k] = (neighbours[k] | neighbours[best]) & left & ~BIT(k);
            degree[k] = __builtin_popcountll(neighbours[k]);
        }
    }
    for (uint32_t place = 0; place < count; place++) {
        f->below[place] = 0;
        FOR_BITS (k, neighbours[f->node[place]])
            f->below[place] |= BIT(f->place[k]);
    }
}

// ---- Room for the numbers ----------------------------------------------------------------------

static void *take(hierarchy *h, size_t bytes)
{
    h->bytes += bytes;
    return h->bytes <= h->capacity ? h->numbers + h->bytes - bytes : NULL;
}

static void share_out(hierarchy *h, size_t vector_bytes)
{
    const size_t block_bytes = 6 * vector_bytes;
    h->bytes = 0;
    for (level *l = h->levels.items; l < h->levels.items + h->depth; l++) {
        l->blocks = take(h, l->columns.count * block_bytes);
        l->offsets = take(h, l->nodes.count * vector_bytes);
        l->rhs = take(h, l->nodes.count * vector_bytes);
        l->smoothed = take(h, l->nodes.count * vector_bytes);
        l->solution = take(h, l->nodes.count * vector_bytes);
    }
    h->top.blocks = take(h, h->top.start[h->levels.items[h->depth - 1].nodes.count] * block_bytes);
}

static bool make_room(hierarchy *h, size_t vector_bytes)
{
    share_out(h, vector_bytes);
    if (h->bytes > h->capacity) {
        const size_t capacity = h->bytes + h->bytes / 2;
        pool_free(&h->memory);
        h->numbers = pool_alloc(&h->memory, capacity, 1);
        h->capacity = h->numbers ? capacity : 0;
        share_out(h, vector_bytes);
    }
    return !h->memory.failed;
}

void hierarchy_build(hierarchy *h, const linear_system *s, const slice_graph *g, uint32_t index)
{
    h->depth = 0;
    bool ok = build_first_level(h, s, g, &s->islands[index]);
    while (ok && h->levels.items[h->depth - 1].nodes.count > MAX_TOP_NODES)
        ok = build_next_level(h);
    if (ok)
        order_by_minimum_degree(&h->top, &h->levels.items[h->depth - 1]);
    h->out_of_memory = !ok || !make_room(h, COARSE_FIELDS * real_size(s->is_double));
}

void hierarchy_free(hierarchy *h)
{
    for (size_t k = 0; k < h->levels.count; k++) {
        LIST_FREE(&h->levels.items[k].nodes);
        LIST_FREE(&h->levels.items[k].columns);
        LIST_FREE(&h->levels.items[k].mirrors);
    }
    LIST_FREE(&h->levels);
    LIST_FREE(&h->row);
    LIST_FREE(&h->seen);
    pool_free(&h->memory);
}
