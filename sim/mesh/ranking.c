#include "sim/mesh/ranking.h"

#include <stdlib.h>

static int by_ends(const void *left, const void *right)
{
    const ranked_midpoint *a = left, *b = right;
    const int k = a->ends[0] == b->ends[0];
    return (a->ends[k] > b->ends[k]) - (a->ends[k] < b->ends[k]);
}

// The ends are of earlier levels, so they have their ranks.
static bool rank_level(ranking *r, const bisection *tree, const node_map *present, uint32_t level)
{
    ranked_midpoint *added = r->midpoints.items + (r->count - r->given_count);
    size_t count = 0;
    for (size_t k = 0; k < present->slot_count; k++) {
        const node_entry entry = present->slots[k];
        if (entry.value && node_level(entry.node) == level) {
            const node_pair ends = bisection_ends(tree, entry.node);
            const uint32_t a = rank_of(r, ends.a), b = rank_of(r, ends.b);
            added[count++] = (ranked_midpoint){entry.node, {a < b ? a : b, a < b ? b : a}};
        }
    }
    qsort(added, count, sizeof *added, by_ends);
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++)
        ok = node_map_set(&r->ranks, added[k].node, r->count++);
    return ok;
}

bool ranking_make(ranking *r, const bisection *tree, const node_map *present)
{
    *r = (ranking){.given_count = tree->given_count, .count = tree->given_count};
    bool ok = LIST_RESIZE(&r->midpoints, present->count);
    for (uint32_t level = 1; ok && r->count < r->given_count + present->count; level++)
        ok = rank_level(r, tree, present, level);
    return ok;
}

bool ranking_add_copies(ranking *r, const tears *torn)
{
    for (uint32_t k = 0; k < torn->sources.count; k++) {
        const uint32_t source = rank_of(r, torn->sources.items[k]);
        if (!LIST_PUSH(&r->midpoints, ((ranked_midpoint){FIRST_COPY + k, {source, source}})) ||
            !node_map_set(&r->ranks, FIRST_COPY + k, r->count++))
            return false;
    }
    return true;
}

void ranking_free(ranking *r)
{
    LIST_FREE(&r->midpoints);
    node_map_free(&r->ranks);
}
