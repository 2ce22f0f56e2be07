// Halo exchange and all-gather, through the host's copy of each buffer, which is otherwise unused.
#include "accel/offload/multi_device.h"

#include "accel/worker/kernel_table.h"

#include <string.h>

static halo *halo_of(multi_device *m, const subdomain *s)
{
    return &m->halos[s->queue - m->queues];
}

static size_t entry_bytes(const multi_device *m)
{
    return 4 * m->real_bytes;
}

static void drain_all(multi_device *m)
{
    m->base.traffic.waits++;
    FOR_SUBDOMAINS (s, m)
        queue_drain(s->queue);
}

// ---- Finding the halos -------------------------------------------------------------------------

static subdomain_set bit_of(const multi_device *m, const subdomain *s)
{
    return (subdomain_set)(1u << (s - m->subdomains));
}

static bool owns(const subdomain *s, uint32_t row)
{
    return row / CHUNK >= s->first && row / CHUNK < s->end;
}

static void mark_readers(const multi_device *m, buffer_id part, subdomain_set *readers)
{
    const uint32_t *start = m->host[part];
    const uint32_t *column = m->host[part + ELL_COLUMN];
    FOR_SUBDOMAINS (s, m) {
        const size_t end = (size_t)start[s->end * CHUNK_SLICES] * SLICE;
        for (size_t at = (size_t)start[s->first * CHUNK_SLICES] * SLICE; at < end; at++)
            if (!owns(s, column[at]))
                readers[column[at]] |= bit_of(m, s);
    }
}

static bool find_readers(multi_device *m)
{
    const size_t rows = (size_t)m->chunks * CHUNK;
    if (!LIST_RESIZE(&m->pattern_readers, rows) || !LIST_RESIZE(&m->readers, rows))
        return false;
    if (m->pattern_changed) {
        memset(m->pattern_readers.items, 0, rows * sizeof(subdomain_set));
        mark_readers(m, BUFFER_EDGE_START, m->pattern_readers.items);
        mark_readers(m, BUFFER_BEND_START, m->pattern_readers.items);
    }
    memcpy(m->readers.items, m->pattern_readers.items, rows * sizeof(subdomain_set));
    mark_readers(m, BUFFER_DYNAMIC_START, m->readers.items);
    return true;
}

static bool list_rows(const multi_device *m, uint32_t first_chunk, uint32_t end_chunk,
                      subdomain_set read_by, halo *b)
{
    for (uint32_t row = first_chunk * CHUNK; row < end_chunk * CHUNK; row++)
        if (m->readers.items[row] & read_by && !LIST_PUSH(&b->rows, row))
            return false;
    return true;
}

static bool send_halo(multi_device *m, const subdomain *s)
{
    halo *b = halo_of(m, s);
    b->rows.count = 0;
    bool ok = list_rows(m, s->first, s->end, UINT16_MAX, b);
    b->exported = (uint32_t)b->rows.count;
    ok = ok && list_rows(m, 0, m->chunks, bit_of(m, s), b);
    if (!ok || !LIST_RESIZE(&b->entries, b->rows.count * entry_bytes(m)))
        return false;
    if (b->rows.capacity > b->device_capacity) {
        b->device_capacity = b->rows.capacity;
        queue_allocate(s->queue, BUFFER_HALO_ROWS, b->device_capacity * sizeof(uint32_t));
        queue_allocate(s->queue, BUFFER_HALO, b->device_capacity * entry_bytes(m));
    }
    queue_send(s->queue, (region){BUFFER_HALO_ROWS, 0, b->rows.count * sizeof(uint32_t)},
               b->rows.items);
    return true;
}

void exchange_prepare(multi_device *m)
{
    if (!m->pattern_changed && !m->dynamic_changed)
        return;
    bool ok = find_readers(m);
    FOR_SUBDOMAINS (s, m)
        ok = ok && send_halo(m, s);
    m->pattern_changed = m->dynamic_changed = false;
    if (!ok)
        set_error(&m->failure, "the host is out of memory");
}

void exchange_free(multi_device *m)
{
    for (uint32_t k = 0; k < m->devices.count; k++) {
        LIST_FREE(&m->halos[k].rows);
        LIST_FREE(&m->halos[k].entries);
    }
    LIST_FREE(&m->pattern_readers);
    LIST_FREE(&m->readers);
}

// ---- Halo exchange -----------------------------------------------------------------------------

static device_launch over_entries(kernel_id id, uint32_t first, uint32_t end)
{
    return (device_launch){id, groups_of(CHUNK, end - first), {first, end}};
}

static void exchange_halos(multi_device *m)
{
    const size_t size = entry_bytes(m);
    char *direction = m->host[BUFFER_DIRECTION];
    FOR_SUBDOMAINS (s, m) {
        const halo *b = halo_of(m, s);
        queue_launch(s->queue, over_entries(KERNEL_PACK_HALO, 0, b->exported));
        queue_fetch(s->queue, (region){BUFFER_HALO, 0, b->exported * size}, b->entries.items);
    }
    drain_all(m);
    FOR_SUBDOMAINS (s, m) {
        const halo *b = halo_of(m, s);
        for (size_t k = 0; k < b->exported; k++)
            memcpy(direction + b->rows.items[k] * size, b->entries.items + k * size, size);
    }
    FOR_SUBDOMAINS (s, m) {
        const halo *b = halo_of(m, s);
        const uint32_t end = (uint32_t)b->rows.count;
        for (size_t k = b->exported; k < end; k++)
            memcpy(b->entries.items + k * size, direction + b->rows.items[k] * size, size);
        queue_send(s->queue, (region){BUFFER_HALO, b->exported * size, (end - b->exported) * size},
                   b->entries.items);
        queue_launch(s->queue, over_entries(KERNEL_UNPACK_HALO, b->exported, end));
    }
}

// ---- All-gather --------------------------------------------------------------------------------

// From the host's copy, to each subdomain, all but its own rows.
static void send_others(const multi_device *m, buffer_id id, size_t slice_fields)
{
    const size_t bytes = CHUNK_SLICES * slice_fields * m->real_bytes; // a chunk
    FOR_SUBDOMAINS (s, m) {
        queue_send(s->queue, (region){id, 0, s->first * bytes}, m->host[id]);
        queue_send(s->queue, (region){id, s->end * bytes, (m->chunks - s->end) * bytes},
                   m->host[id]);
    }
}

static void all_gather(multi_device *m, buffer_id id, size_t slice_fields)
{
    const size_t bytes = CHUNK_SLICES * slice_fields * m->real_bytes;
    FOR_SUBDOMAINS (s, m)
        queue_fetch(s->queue, (region){id, s->first * bytes, (s->end - s->first) * bytes},
                    m->host[id]);
    drain_all(m);
    send_others(m, id, slice_fields);
}

void exchange_before(const multi_device *m, kernel_id id)
{
    if (id == KERNEL_PROJECT) {
        send_others(m, BUFFER_FILTER, (size_t)SLICE * FILTER_FIELDS);
        send_others(m, BUFFER_ARM, (size_t)SLICE * VECTOR_FIELDS);
    }
}

void exchange_after(multi_device *m, kernel_id id)
{
    if (kernel_table[id].exchanged & OF(SUMS))
        all_gather(m, BUFFER_SUMS, 1);
    if (kernel_table[id].exchanged & OF(COARSE))
        all_gather(m, BUFFER_COARSE, COARSE_FIELDS);
    if (kernel_table[id].exchanged & OF(SLICE_BLOCKS))
        all_gather(m, BUFFER_SLICE_BLOCKS, node_block_fields(m->tree_height));
    if (kernel_table[id].exchanged & OF(DIRECTION))
        exchange_halos(m);
}
