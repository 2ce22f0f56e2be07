#include "accel/offload/mirror_memory.h"

#include <stdlib.h>
#include <string.h>

// A block keeps its place within a cache line, and so whatever alignment it had.
enum { LINE = 64 };

bool mirror_works(const mirror *m)
{
    return m && queue_works(m->queue) && !m->owner->failure.text[0];
}

bool mirror_out_of_memory(mirror *m)
{
    return set_error(&m->owner->failure, "the host is out of memory");
}

mirror *mirror_open(multi_device *owner, const pass_program *program)
{
    mirror *m = calloc(1, sizeof *m);
    if (!m)
        return NULL;
    *m = (mirror){.owner = owner, .queue = owner->queues};
    m->queue->operations->load_passes(m->queue->device, &owner->request, program);
    queue_allocate(m->queue, BUFFER_ADDRESSES, sizeof m->addresses);
    return m;
}

void mirror_clear(mirror *m)
{
    if (!m)
        return;
    m->blocks.count = m->later.count = m->watched.count = m->links.count = m->fetches.count = 0;
    m->heap_count = m->packets.capacity = 0;
    m->later_bytes = m->packet_bytes = 0;
    pool_free(&m->memory);
}

void mirror_close(mirror *m)
{
    if (!m)
        return;
    mirror_clear(m);
    LIST_FREE(&m->blocks);
    LIST_FREE(&m->later);
    LIST_FREE(&m->watched);
    LIST_FREE(&m->links);
    LIST_FREE(&m->fetches);
    LIST_FREE(&m->translated);
    LIST_FREE(&m->changed);
    free(m);
}

// ---- Finding -----------------------------------------------------------------------------------

static int compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static int against_block(const void *host, const void *item)
{
    const mirror_block *b = item;
    return (uintptr_t)host - (uintptr_t)b->host < b->place.bytes ? 0
                                                                 : compare_addresses(host, b->host);
}

const mirror_block *mirror_find(mirror *m, const void *host, mirror_block *spare)
{
    const mirror_block *found =
        bsearch(host, m->blocks.items, m->blocks.count, sizeof *found, against_block);
    for (size_t k = m->later.count; !found && k-- > 0;)
        found = against_block(host, &m->later.items[k]) == 0 ? &m->later.items[k] : NULL;
    for (uint32_t id = 0; !found && id < BUFFER_COUNT; id++) {
        const size_t bytes = m->owner->host_bytes[id];
        *spare = (mirror_block){m->owner->host[id], {id, 0, bytes + !bytes}, MIRROR_BLANK, NULL};
        found = against_block(host, spare) == 0 ? spare : NULL;
    }
    if (!found)
        set_error(&m->owner->failure, "an array has no copy on the device");
    return found;
}

region mirror_region(mirror *m, const void *host, size_t bytes)
{
    const mirror_block *b = bytes > 0 ? mirror_find(m, host, &(mirror_block){0}) : NULL;
    if (!b)
        return (region){0};
    return (region){b->place.buffer, b->place.offset + (size_t)((const char *)host - b->host),
                    bytes};
}

uint64_t mirror_address(mirror *m, const void *host)
{
    const region r = mirror_region(m, host, host != NULL);
    return r.bytes > 0 ? m->addresses[r.buffer] + r.offset : 0;
}

void mirror_queue_locate(mirror *m, uint64_t addresses[DEVICE_BUFFER_COUNT])
{
    queue_launch(m->queue, (device_launch){.kernel = KERNEL_LOCATE, .groups = 1});
    queue_read(m->queue, (region){BUFFER_ADDRESSES, 0, sizeof m->addresses}, addresses);
}

bool mirror_locate(mirror *m)
{
    if (m->located == m->owner->allocations)
        return false;
    m->located = m->owner->allocations;
    mirror_queue_locate(m, m->addresses);
    m->owner->base.wait(&m->owner->base);
    return true;
}

// ---- Allocating --------------------------------------------------------------------------------

void mirror_add(mirror *m, const void *host, size_t bytes, mirror_kind kind)
{
    const mirror_block b = {
        (char *)host, {.bytes = bytes + !bytes}, bytes ? kind : MIRROR_BLANK, 0};
    if (host &&
        !(LIST_PUSH(&m->blocks, b) && (kind != MIRROR_WATCHED || LIST_PUSH(&m->watched, b))))
        mirror_out_of_memory(m);
}

void mirror_link(mirror *m, const void *pointer)
{
    if (!LIST_PUSH(&m->links, (char *)pointer))
        mirror_out_of_memory(m);
}

void mirror_links(mirror *m, const void *const *pointers)
{
    for (; *pointers; pointers++)
        mirror_link(m, *pointers);
}

static void add_heap(mirror *m, size_t bytes)
{
    if (m->heap_count == HEAPS) {
        device_out_of_memory(m->queue->device, "its lists have outgrown their heaps");
        return;
    }
    queue_allocate(m->queue, FIRST_HEAP + m->heap_count++, bytes);
    m->owner->allocations++;
    m->heap_used = 0;
    m->heap_bytes = bytes;
}

void mirror_set_aside(mirror *m, size_t bytes)
{
    if (mirror_works(m))
        queue_allocate(m->queue, FIRST_HEAP, bytes);
}

static size_t place_after(size_t used, const void *host)
{
    return used + ((uintptr_t)host - used) % LINE;
}

static void give_shadow(mirror *m, mirror_block *b)
{
    if (b->kind >= MIRROR_TRACKED && !(b->shadow = pool_alloc(&m->memory, b->place.bytes, 1)))
        mirror_out_of_memory(m);
}

static int by_address(const void *a, const void *b)
{
    return compare_addresses(*(char *const *)a, *(char *const *)b);
}

// Joins those that overlap, and returns the bytes of all.
static size_t lay_out(block_list *all)
{
    qsort(all->items, all->count, sizeof *all->items, by_address);
    size_t count = 0, used = 0;
    for (size_t k = 0; k < all->count; k++) {
        const mirror_block next = all->items[k];
        if (count == 0 || against_block(next.host, &all->items[count - 1]) != 0) {
            all->items[count] = next;
            all->items[count++].place = (region){FIRST_HEAP, place_after(used, next.host), 0};
        }
        mirror_block *b = &all->items[count - 1];
        const size_t bytes = (size_t)(next.host - b->host) + next.place.bytes;
        b->place.bytes = bytes > b->place.bytes ? bytes : b->place.bytes;
        b->kind = next.kind > b->kind ? next.kind : b->kind;
        used = b->place.offset + b->place.bytes;
    }
    all->count = count;
    return used;
}

static bool is_zero(const char *bytes, size_t count)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0;
}

void mirror_commit(mirror *m)
{
    if (!mirror_works(m))
        return;
    qsort(m->links.items, m->links.count, sizeof *m->links.items, by_address);
    add_heap(m, lay_out(&m->blocks));
    m->heap_used = m->heap_bytes;
    mirror_locate(m);
    for (mirror_block *b = m->watched.items; b < m->watched.items + m->watched.count; b++) {
        give_shadow(m, b);
        if (b->shadow)
            memcpy(b->shadow, b->host, b->place.bytes);
    }
    for (mirror_block *b = m->blocks.items; b < m->blocks.items + m->blocks.count; b++) {
        if (b->kind == MIRROR_TRACKED)
            give_shadow(m, b);
        if (b->kind == MIRROR_BLANK || is_zero(b->host, b->place.bytes))
            continue;
        if (b->shadow)
            memcpy(b->shadow, b->host, b->place.bytes);
        mirror_send(m, b->host, b->place.bytes, 1);
    }
}

// Each heap is at least as large as those before it, bar the first, so a few go a long way. The
// least is a stage, whose size follows the device's memory.
void *mirror_allocate(mirror *m, size_t bytes, mirror_kind kind)
{
    if (!mirror_works(m))
        return NULL;
    bytes = (size_t)(groups_of(LINE, bytes) + 1) * LINE;
    if (m->heap_used + bytes > m->heap_bytes) {
        add_heap(m, m->queue->stage_bytes + bytes + m->later_bytes);
        m->later_bytes += m->heap_bytes;
    }
    mirror_block b = {pool_alloc(&m->memory, bytes, 1),
                      {FIRST_HEAP + m->heap_count - 1, m->heap_used, bytes},
                      kind,
                      NULL};
    m->heap_used += bytes;
    give_shadow(m, &b);
    if (!b.host || !LIST_PUSH(&m->later, b))
        mirror_out_of_memory(m);
    return mirror_works(m) ? b.host : NULL;
}

bool mirror_reserve(mirror *m, void *items_pointer, uint32_t *capacity, size_t count, size_t size,
                    mirror_kind kind)
{
    if (count <= *capacity)
        return false;
    if (count > UINT32_MAX / 2) {
        device_out_of_memory(m->queue->device, "a list is too long");
        return false;
    }
    const size_t room = count + count / 2;
    void *items = mirror_allocate(m, room * size, kind);
    if (items) {
        memcpy(items_pointer, &items, sizeof items);
        *capacity = (uint32_t)room;
    }
    return items != NULL;
}
