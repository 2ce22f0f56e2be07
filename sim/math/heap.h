// A binary heap of places by their costs, least first, for Dijkstra's algorithm.
#pragma once

#include "accel/host/pool.h"

typedef struct heap_item {
    float cost;
    uint32_t place;
} heap_item;

typedef LIST(heap_item) heap;

// False if there is no memory.
static inline bool heap_push(heap *h, heap_item item)
{
    if (!LIST_RESIZE(h, h->count + 1))
        return false;
    size_t at = h->count - 1;
    for (; at > 0 && item.cost < h->items[(at - 1) / 2].cost; at = (at - 1) / 2)
        h->items[at] = h->items[(at - 1) / 2];
    h->items[at] = item;
    return true;
}

static inline heap_item heap_pop(heap *h)
{
    const heap_item least = h->items[0], last = h->items[--h->count];
    size_t at = 0;
    for (size_t child = 1; child < h->count; at = child, child = 2 * child + 1) {
        child += child + 1 < h->count && h->items[child + 1].cost < h->items[child].cost;
        if (!(h->items[child].cost < last.cost))
            break;
        h->items[at] = h->items[child];
    }
    h->items[at] = last;
    return least;
}
