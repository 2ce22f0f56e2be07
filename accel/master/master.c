#include "accel/master/master.h"

#include "accel/host/pool.h"

#include <stdlib.h>

typedef struct buffer {
    pool memory;
    void *host;
    size_t bytes, capacity;
} buffer;

struct master {
    worker *worker;
    device_list devices;
    buffer buffers[BUFFER_COUNT];
};

master *master_open(const worker_config *config, error_text *why)
{
    master *m = calloc(1, sizeof *m);
    if (!m || !(m->worker = backend_open(config, &m->devices, why))) {
        free(m);
        return NULL;
    }
    return m;
}

void master_close(master *m)
{
    if (!m)
        return;
    m->worker->close(m->worker);
    for (int id = 0; id < BUFFER_COUNT; id++)
        pool_free(&m->buffers[id].memory);
    free(m);
}

const char *master_device(const master *m)
{
    return m->worker->name;
}

uint32_t master_run_ahead(const master *m)
{
    return m->worker->run_ahead;
}

bool master_has_trees(const master *m)
{
    return m->worker->has_trees;
}

const device_list *master_devices(const master *m)
{
    return &m->devices;
}

uint32_t master_units(const master *m)
{
    return m->worker->units;
}

worker_traffic master_traffic(const master *m)
{
    return m->worker->traffic;
}

struct mirror *master_mirror(const master *m)
{
    return m->worker->mirror;
}

void master_partition(master *m, uint32_t chunks)
{
    if (m->worker->partition)
        m->worker->partition(m->worker, chunks);
}

void master_set_gather(master *m, gather_mode mode)
{
    if (m->worker->set_gather)
        m->worker->set_gather(m->worker, mode);
}

void *master_size(master *m, buffer_id id, size_t bytes)
{
    buffer *b = &m->buffers[id];
    if (!b->host || bytes > b->capacity) {
        b->capacity = b->host ? bytes + bytes / 2 : bytes; // what has grown once will grow again
        pool_free(&b->memory);
        b->host = pool_alloc(&b->memory, b->capacity, 1);
        m->worker->attach(m->worker, id, b->host, b->host ? b->capacity : 0);
    }
    b->bytes = bytes;
    return b->host;
}

void master_send(master *m, buffer_id id)
{
    if (m->worker->send)
        m->worker->send(m->worker, id, m->buffers[id].bytes);
}

void master_fetch(master *m, buffer_id id)
{
    if (m->worker->fetch)
        m->worker->fetch(m->worker, id, m->buffers[id].bytes);
}

void master_launch(master *m, kernel_list list, uint32_t chunks)
{
    m->worker->launch(m->worker, list, chunks);
}

const char *master_wait(master *m)
{
    return m->worker->wait ? m->worker->wait(m->worker) : NULL;
}
