#include "accel/offload/multi_device.h"

#include <stdio.h>
#include <stdlib.h>

// Reading the slots back drains a GPU's queue, which costs about as much as a small iteration.
enum { RUN_AHEAD = 8 };

void partition_chunks(const device_list *devices, uint32_t chunks, uint32_t *ends)
{
    uint64_t whole = 0;
    for (uint32_t k = 0; k < devices->count; k++)
        whole += devices->items[k].weight;
    uint64_t so_far = 0;
    for (uint32_t k = 0; k < devices->count; k++) {
        // Where no driver states a speed, the shares are equal.
        so_far += whole > 0 ? devices->items[k].weight : 1;
        const uint64_t of = whole > 0 ? whole : devices->count;
        ends[k] = (uint32_t)((chunks * so_far + of / 2) / of);
    }
}

static void partition(worker *w, uint32_t chunks)
{
    multi_device *m = (multi_device *)w;
    uint32_t ends[MAX_DEVICES];
    partition_chunks(&m->devices, chunks, ends);
    m->chunks = chunks;
    m->subdomain_count = 0;
    for (uint32_t k = 0, first = 0; k < m->devices.count; first = ends[k++])
        if (ends[k] > first)
            m->subdomains[m->subdomain_count++] = (subdomain){&m->queues[k], first, ends[k]};
    // Several devices meet on the host in every iteration anyway.
    w->run_ahead = m->subdomain_count > 1 ? 1 : RUN_AHEAD;
}

// ---- Buffers -----------------------------------------------------------------------------------

// Every device has room for all rows, so that an index means the same on each.
static void attach(worker *w, buffer_id id, void *host, size_t bytes)
{
    multi_device *m = (multi_device *)w;
    m->host[id] = host;
    m->host_bytes[id] = bytes;
    m->allocations++;
    for (uint32_t k = 0; k < m->devices.count; k++)
        queue_allocate(&m->queues[k], id, bytes);
}

static bool is_replicated(buffer_id id)
{
    return (id >= BUFFER_SEGMENTS && id <= BUFFER_SUMS) || id >= FIRST_TREE_BUFFER;
}

// The part of a buffer that belongs to a subdomain's rows.
static region share_of(const multi_device *m, const subdomain *s, buffer_id id, size_t bytes)
{
    if (m->subdomain_count == 1 || bytes == 0 || is_replicated(id))
        return (region){id, 0, bytes};
    const size_t first = s->first, end = s->end;
    if (id > BUFFER_DYNAMIC_VALUE)
        return (region){id, bytes / m->chunks * first, bytes / m->chunks * (end - first)};
    const uint32_t *start = m->host[id - id % ELL_BUFFERS];
    const size_t from = first * CHUNK_SLICES, to = end * CHUNK_SLICES;
    if (id % ELL_BUFFERS == 0)
        return (region){id, from * sizeof *start, (to - from + 1) * sizeof *start};
    const size_t slot_bytes = bytes / start[m->chunks * CHUNK_SLICES];
    return (region){id, start[from] * slot_bytes, (start[to] - start[from]) * slot_bytes};
}

static bool has_float_sums(const multi_device *m)
{
    return m->total_bytes == sizeof(float);
}

static void send_slots(multi_device *m)
{
    const double *slots = m->host[BUFFER_SLOTS];
    m->segments = (uint32_t)slots[SLOT_SEGMENTS];
    m->tree_height = (uint32_t)slots[SLOT_TREE_HEIGHT];
    float narrow[SLOT_COUNT];
    for (slot_id slot = 0; slot < SLOT_COUNT; slot++)
        narrow[slot] = (float)slots[slot];
    FOR_SUBDOMAINS (s, m)
        queue_send(s->queue, (region){BUFFER_SLOTS, 0, SLOT_COUNT * m->total_bytes},
                   has_float_sums(m) ? (const void *)narrow : slots);
}

static void send(worker *w, buffer_id id, size_t bytes)
{
    multi_device *m = (multi_device *)w;
    if (id == BUFFER_SLOTS) {
        send_slots(m);
        return;
    }
    m->pattern_changed |= id == BUFFER_EDGE_COLUMN || id == BUFFER_BEND_COLUMN;
    m->dynamic_changed |= id == BUFFER_DYNAMIC_COLUMN;
    FOR_SUBDOMAINS (s, m)
        queue_send(s->queue, share_of(m, s, id, bytes), m->host[id]);
}

static void fetch(worker *w, buffer_id id, size_t bytes)
{
    multi_device *m = (multi_device *)w;
    FOR_SUBDOMAINS (s, m)
        if (s == m->subdomains || !is_replicated(id))
            queue_fetch(s->queue, share_of(m, s, id, bytes), m->host[id]);
}

// ---- Kernels -----------------------------------------------------------------------------------

// accel/kernels/device/tree.h says which group takes what of a tree.
static void launch_on(const multi_device *m, const subdomain *s, kernel_id id)
{
    const uint32_t chunks = s->end - s->first;
    if (id == KERNEL_COARSEN) {
        for (uint32_t level = 1; level < m->tree_height; level++) {
            const uint32_t groups = m->segments * nodes_over(SEGMENT_SLICES, level);
            queue_launch(s->queue, (device_launch){id, groups, {level - 1, level, id}});
        }
    } else if (id == KERNEL_TRANSFORM) {
        for (uint32_t tier = 0; tier_floor(tier) < m->tree_height; tier++)
            queue_launch(
                s->queue,
                (device_launch){id, m->segments, {tier_floor(tier), tier_floor(tier + 1), id}});
    } else {
        const uint32_t groups = id < FIRST_SCALAR_KERNEL      ? chunks
                                : id == KERNEL_PROJECT        ? chunks * CHUNK_SLICES
                                : id == KERNEL_FACTOR_PARENTS ? m->segments * (SEGMENT_PARENTS + 1)
                                                              : m->segments;
        queue_launch(s->queue, (device_launch){id, groups, {s->first, s->end, id}});
    }
}

static void launch(worker *w, kernel_list list, uint32_t chunks)
{
    (void)chunks; // `partition` has shared them out
    multi_device *m = (multi_device *)w;
    if (m->subdomain_count > 1)
        exchange_prepare(m);
    for (uint32_t k = 0; k < list.count && !m->failure.text[0]; k++) {
        const kernel_id id = list.kernels[k];
        if (m->subdomain_count > 1)
            exchange_before(m, id);
        FOR_SUBDOMAINS (s, m)
            launch_on(m, s, id);
        if (m->subdomain_count > 1)
            exchange_after(m, id);
    }
    // A GPU pauses between graphs, so one may hold several iterations.
    FOR_SUBDOMAINS (s, m)
        if (m->subdomain_count > 1 || s->queue->batch.count > MAX_LAUNCHES / 2)
            queue_flush(s->queue);
}

static const char *wait_for_all(worker *w)
{
    multi_device *m = (multi_device *)w;
    w->traffic.waits++;
    for (uint32_t k = 0; k < m->devices.count; k++) {
        queue_finish(&m->queues[k]);
        const char *failure = m->queues[k].device->failure.text;
        if (failure[0])
            set_error(&m->failure, "%s", failure);
    }
    return m->failure.text[0] ? m->failure.text : NULL;
}

// ---- Opening and closing -----------------------------------------------------------------------

static void close_worker(worker *w)
{
    multi_device *m = (multi_device *)w;
    for (uint32_t k = 0; k < m->devices.count && m->queues[k].device; k++) {
        m->queues[k].operations->stop(m->queues[k].device);
        free(m->queues[k].device);
    }
    mirror_close(w->mirror);
    exchange_free(m);
    free(m);
}

// Large enough to hide the cost of a command. Pinned memory is scarce beside a small device.
static size_t stage_bytes_for(const device_info *d)
{
    enum { MIN_BYTES = 1 << 16, MAX_BYTES = 1 << 22 };
    size_t bytes = MIN_BYTES;
    while (bytes < MAX_BYTES && bytes < d->memory / 4096)
        bytes *= 2;
    return bytes;
}

static bool open_devices(multi_device *m, const worker_config *config,
                         const device_operations *operations, error_text *why)
{
    device_request request = {.is_double = config->is_double,
                              .has_wide_totals = !has_float_sums(m),
                              .cache_folder = config->cache_folder};
    for (uint32_t k = 0; k < m->devices.count; k++, request.index++) {
        while (!(config->devices >> request.index & 1))
            request.index++;
        request.stage_bytes = stage_bytes_for(&m->devices.items[k]);
        device *d = calloc(1, operations->size);
        m->queues[k] = (device_queue){.device = d,
                                      .operations = operations,
                                      .threads = config->threads,
                                      .traffic = &m->base.traffic,
                                      .stage_bytes = request.stage_bytes};
        if (!d)
            return false;
        m->request = request;
        operations->start(d, &request);
        if (d->failure.text[0])
            return set_error(why, "%s: %s", m->devices.items[k].name, d->failure.text);
    }
    return true;
}

static bool open_mirror(multi_device *m, const pass_program *program, error_text *why)
{
    if (!program || m->devices.count > 1 || !m->devices.items[0].runs_passes)
        return true;
    m->base.mirror = mirror_open(m, program);
    const char *failure = m->queues[0].device->failure.text;
    return failure[0] ? set_error(why, "%s: %s", m->base.name, failure) : m->base.mirror != NULL;
}

worker *multi_device_open(const worker_config *config, const device_list *chosen,
                          const device_operations *operations, error_text *why)
{
    multi_device *m = calloc(1, sizeof *m);
    if (!m)
        return NULL;
    m->base = (worker){.has_trees = true,
                       .partition = partition,
                       .attach = attach,
                       .send = send,
                       .fetch = fetch,
                       .launch = launch,
                       .wait = wait_for_all,
                       .close = close_worker};
    if (chosen->count > 1) {
        snprintf(m->base.name, sizeof m->base.name, "%.40s and %u more", chosen->items[0].name,
                 chosen->count - 1);
    } else {
        snprintf(m->base.name, sizeof m->base.name, "%s", chosen->items[0].name);
    }
    m->devices = *chosen;
    m->real_bytes = real_size(config->is_double);
    m->total_bytes = sizeof(double);
    for (uint32_t k = 0; k < chosen->count; k++)
        m->total_bytes = chosen->items[k].has_double ? m->total_bytes : sizeof(float);
    if (!open_devices(m, config, operations, why) || !open_mirror(m, config->passes, why)) {
        close_worker(&m->base);
        return NULL;
    }
    return &m->base;
}
