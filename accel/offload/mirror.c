// A mirror's transfers and launches.
#include "accel/offload/mirror_memory.h"

#include <string.h>

// A transfer costs as much as this many bytes more would.
enum { TRANSFER_OVERHEAD = 128 };

// ---- Whole ranges ------------------------------------------------------------------------------

static size_t first_link_from(const mirror *m, const char *host)
{
    size_t low = 0;
    for (size_t high = m->links.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)m->links.items[middle] < (uintptr_t)host)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The bytes as the device is to have them. NULL if there is no memory.
static const char *translate(mirror *m, const char *host, size_t bytes)
{
    const size_t first = first_link_from(m, host), end = first_link_from(m, host + bytes);
    if (first == end)
        return host;
    if (!LIST_RESIZE(&m->translated, bytes))
        return NULL;
    memcpy(m->translated.items, host, bytes);
    for (char *const *link = m->links.items + first; link < m->links.items + end; link++) {
        const void *pointer;
        memcpy(&pointer, *link, sizeof pointer);
        const uint64_t address = mirror_address(m, pointer);
        memcpy(m->translated.items + (*link - host), &address, sizeof address);
    }
    return m->translated.items;
}

void mirror_send(mirror *m, const void *items, size_t count, size_t size)
{
    if (!mirror_works(m) || count == 0)
        return;
    const char *source = translate(m, items, count * size);
    if (source || mirror_out_of_memory(m))
        queue_write(m->queue, mirror_region(m, items, count * size), source);
}

void mirror_fetch(mirror *m, const void *items, size_t count, size_t size)
{
    if (mirror_works(m))
        queue_read(m->queue, mirror_region(m, items, count * size), (void *)items);
}

// ---- Launches ----------------------------------------------------------------------------------

// It goes by whole words, so that no pointer is cut.
static void send_changes(mirror *m, const mirror_block *b)
{
    enum { WORD = 8 };
    size_t first = 0, end = 0;
    for (size_t at = 0; at < b->place.bytes; at += WORD) {
        if (memcmp(b->host + at, b->shadow + at, WORD) == 0)
            continue;
        if (end == 0 || at > end + TRANSFER_OVERHEAD) {
            mirror_send(m, b->host + first, end - first, 1);
            first = at;
        }
        end = at + WORD;
    }
    mirror_send(m, b->host + first, end - first, 1);
}

// A buffer that has moved on the device may have kept its address on the host.
static void send_watched(mirror *m)
{
    if (!mirror_works(m))
        return;
    const bool moved = mirror_locate(m);
    for (const mirror_block *b = m->watched.items; b < m->watched.items + m->watched.count; b++) {
        if (moved)
            mirror_send(m, b->host, b->place.bytes, 1);
        else if (memcmp(b->host, b->shadow, b->place.bytes) != 0)
            send_changes(m, b);
        else
            continue;
        memcpy(b->shadow, b->host, b->place.bytes);
    }
}

static uint32_t kernel_of(mirror *m, const char *pass, uint32_t threads)
{
    uint32_t k = 0;
    while (k < m->pass_count && strcmp(m->passes[k], pass) != 0)
        k++;
    if (k == sizeof m->passes / sizeof *m->passes) {
        set_error(&m->owner->failure, "there are more passes than MAX_KERNELS has room for");
    } else if (k == m->pass_count && mirror_works(m)) {
        m->passes[m->pass_count++] = pass;
        m->queue->operations->load_pass(m->queue->device, DEVICE_KERNEL_COUNT + k,
                                        symbol_of(pass, m->owner->request.is_double).text, threads);
    }
    return DEVICE_KERNEL_COUNT + k;
}

void mirror_run(mirror *m, const char *pass, uint32_t groups, uint32_t threads, const void *context)
{
    if (groups == 0 || !mirror_works(m))
        return;
    send_watched(m);
    const uint64_t address = mirror_address(m, context);
    const uint32_t kernel = kernel_of(m, pass, threads);
    if (mirror_works(m))
        queue_launch(m->queue,
                     (device_launch){
                         kernel, groups, {(uint32_t)address, (uint32_t)(address >> 32), kernel}});
    queue_flush(m->queue);
}

// ---- Chosen items ------------------------------------------------------------------------------

static sparse_packet *start_packet(mirror *m, const void *items, size_t size, const uint32_t *which,
                                   size_t count)
{
    if (count == 0 || !mirror_works(m))
        return NULL;
    const size_t bytes = sizeof(sparse_packet) + (count * (sizeof *which + size) + 7) / 8 * 8;
    if (MIRROR_RESERVE(m, &m->packets, m->packet_bytes + bytes, MIRROR_BLANK))
        m->packet_bytes = 0;
    if (!mirror_works(m))
        return NULL;
    sparse_packet *p = (sparse_packet *)(m->packets.items + m->packet_bytes);
    m->packet_bytes += bytes;
    send_watched(m); // which finds any new heap
    *p = (sparse_packet){mirror_address(m, items), (uint32_t)count, (uint32_t)size, false};
    memcpy(packet_numbers(p), which, count * sizeof *which);
    return p;
}

void mirror_send_some(mirror *m, const void *items, size_t size, const uint32_t *which,
                      size_t count)
{
    sparse_packet *p = start_packet(m, items, size, which, count);
    if (!p)
        return;
    for (size_t k = 0; k < count; k++)
        memcpy(packet_item(p, k), (const char *)items + which[k] * size, size);
    mirror_send(m, p, (size_t)(packet_item(p, count) - (char *)p), 1);
    MIRROR_RUN(m, copy_sparse, count, p);
}

void mirror_fetch_some(mirror *m, const void *items, size_t size, const uint32_t *which,
                       size_t count)
{
    sparse_packet *p = start_packet(m, items, size, which, count);
    if (!p)
        return;
    p->is_fetch = true;
    mirror_send(m, p, (size_t)(packet_item(p, 0) - (char *)p), 1);
    MIRROR_RUN(m, copy_sparse, count, p);
    mirror_fetch(m, packet_item(p, 0), count, size);
    if (!LIST_PUSH(&m->fetches, ((pending_fetch){p, (char *)items})))
        mirror_out_of_memory(m);
}

// ---- Tracked arrays ----------------------------------------------------------------------------

// The host's, and the copy of it as the device has it.
typedef struct tracked_array {
    const char *items;
    char *shadow; // NULL if there is nothing to do
    size_t size;
    uint32_t first, end; // the changes lie within these
} tracked_array;

static tracked_array start_update(mirror *m, const void *items, size_t count, size_t size)
{
    mirror_block found;
    const mirror_block *b = count > 0 && mirror_works(m) ? mirror_find(m, items, &found) : NULL;
    if (!b)
        return (tracked_array){0};
    m->changed.count = 0;
    return (tracked_array){items, b->shadow + ((const char *)items - b->host), size, UINT32_MAX, 0};
}

static bool differs(const tracked_array *a, span s)
{
    const size_t at = s.first * a->size;
    return memcmp(a->items + at, a->shadow + at, (s.end - s.first) * a->size) != 0;
}

static void note_change(mirror *m, tracked_array *a, uint32_t k)
{
    if (!differs(a, (span){k, k + 1}))
        return;
    memcpy(a->shadow + k * a->size, a->items + k * a->size, a->size);
    a->first = min_u32(a->first, k);
    a->end = max_u32(a->end, k + 1);
    if (!LIST_PUSH(&m->changed, k))
        mirror_out_of_memory(m);
}

static void send_changed(mirror *m, const tracked_array *a)
{
    if (a->end == 0)
        return;
    const size_t spanned = a->end - a->first, changed = m->changed.count;
    if (spanned * a->size <= changed * (a->size + sizeof(uint32_t)) + TRANSFER_OVERHEAD)
        mirror_send(m, a->items + a->first * a->size, spanned, a->size);
    else
        mirror_send_some(m, a->items, a->size, m->changed.items, changed);
}

void mirror_update(mirror *m, const void *items, size_t count, size_t size)
{
    tracked_array a = start_update(m, items, count, size);
    for (uint32_t run = 0; a.shadow && run < groups_of(CHUNK, count); run++) {
        const span s = span_of(run, CHUNK, (uint32_t)count);
        if (differs(&a, s))
            FOR_SPAN (k, s)
                note_change(m, &a, k);
    }
    send_changed(m, &a);
}

void mirror_update_some(mirror *m, const void *items, size_t size, const uint32_t *which,
                        size_t count)
{
    tracked_array a = start_update(m, items, count, size);
    for (size_t n = 0; a.shadow && n < count; n++)
        note_change(m, &a, which[n]);
    send_changed(m, &a);
}

const void *mirror_share(mirror *m, mirror_copy *copy, const void *items, size_t count, size_t size)
{
    if (!m)
        return items;
    MIRROR_RESERVE(m, copy, count * size, MIRROR_TRACKED);
    if (count > 0 && mirror_works(m)) {
        memcpy(copy->items, items, count * size);
        mirror_update(m, copy->items, count * size / sizeof(uint32_t), sizeof(uint32_t));
    }
    return copy->items;
}

// ---- Waiting -----------------------------------------------------------------------------------

bool mirror_wait(mirror *m)
{
    if (!m)
        return true;
    const bool works = !m->owner->base.wait(&m->owner->base);
    for (size_t n = 0; works && n < m->fetches.count; n++) {
        const pending_fetch f = m->fetches.items[n];
        for (size_t k = 0; k < f.packet->count; k++)
            memcpy(f.items + (size_t)packet_numbers(f.packet)[k] * f.packet->size,
                   packet_item(f.packet, k), f.packet->size);
    }
    m->fetches.count = m->packet_bytes = 0;
    return works;
}

bool mirror_wait_and_check(mirror *m)
{
    if (!m)
        return true;
    uint64_t now[DEVICE_BUFFER_COUNT];
    send_watched(m);
    mirror_queue_locate(m, now);
    return mirror_wait(m) &&
           (memcmp(now, m->addresses, sizeof now) == 0 ||
            set_error(&m->owner->failure, "the driver has moved the device's memory"));
}
