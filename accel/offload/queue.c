#include "accel/offload/queue.h"

#include "accel/host/reals.h"

#include <string.h>

static bool works(const device_queue *q)
{
    return !q->device->failure.text[0];
}

void queue_flush(device_queue *q)
{
    if (q->batch.count > 0 && works(q))
        q->operations->run(q->device, &q->batch);
    q->batch = (launch_batch){0};
}

void queue_launch(device_queue *q, device_launch launch)
{
    if (q->batch.count == MAX_LAUNCHES)
        queue_flush(q);
    if (launch.groups > 0) {
        q->batch.items[q->batch.count++] = launch;
        q->traffic->launches++;
    }
}

void queue_allocate(device_queue *q, uint32_t buffer, size_t bytes)
{
    queue_finish(q);
    if (works(q)) {
        q->operations->allocate(q->device, buffer,
                                bytes > 0 ? bytes : 1); // drivers refuse empty ones
    }
}

// ---- Transfers ---------------------------------------------------------------------------------

// One thread copies at a fraction of the speed of a GPU's bus, so the team shares the work.
enum { COPY_BYTES = 1 << 16 };

typedef struct copy_job {
    char *target;
    const char *source;
    size_t bytes;
} copy_job;

static size_t at_most(size_t bytes, size_t limit)
{
    return bytes < limit ? bytes : limit;
}

static void copy_part(void *context, uint32_t item)
{
    const copy_job *job = context;
    const size_t offset = (size_t)item * COPY_BYTES;
    memcpy(job->target + offset, job->source + offset, at_most(job->bytes - offset, COPY_BYTES));
}

static void copy(const device_queue *q, void *target, const void *source, size_t bytes)
{
    team_for(q->threads, groups_of(COPY_BYTES, bytes), copy_part,
             &(copy_job){target, source, bytes});
}

static void drain_stage(device_queue *q, uint32_t stage)
{
    const transfer t = q->transfers[stage];
    q->transfers[stage] = (transfer){0};
    if (t.is_pending && works(q))
        q->operations->await(q->device, stage);
    if (t.destination && works(q))
        copy(q, t.destination, q->device->stages[stage], t.bytes);
}

// Takes the stage that was used longer ago. False if the device has failed.
static bool take_stage(device_queue *q, transfer t, uint32_t *stage)
{
    *stage = q->next_stage;
    q->next_stage = (*stage + 1) % STAGES;
    queue_flush(q);
    drain_stage(q, *stage);
    if (!works(q))
        return false;
    q->transfers[*stage] = t;
    q->traffic->bytes += t.bytes;
    q->traffic->commands++;
    q->traffic->overlapped +=
        q->transfers[q->next_stage].is_pending && q->operations->is_busy(q->device, q->next_stage);
    return works(q);
}

// Cuts from the front of `r` what fits in a stage.
static region cut(const device_queue *q, region *r)
{
    const region part = {r->buffer, r->offset, at_most(r->bytes, q->stage_bytes)};
    r->offset += part.bytes;
    r->bytes -= part.bytes;
    return part;
}

void queue_send(device_queue *q, region r, const void *host)
{
    for (uint32_t stage; r.bytes > 0;) {
        const region part = cut(q, &r);
        if (take_stage(q, (transfer){true, NULL, part.bytes}, &stage)) {
            copy(q, q->device->stages[stage], (const char *)host + part.offset, part.bytes);
            q->operations->upload(q->device, stage, part);
        }
    }
}

void queue_fetch(device_queue *q, region r, void *host)
{
    for (uint32_t stage; r.bytes > 0;) {
        const region part = cut(q, &r);
        if (take_stage(q, (transfer){true, (char *)host + part.offset, part.bytes}, &stage))
            q->operations->download(q->device, stage, part);
    }
}

void queue_drain(device_queue *q)
{
    for (uint32_t k = 0; k < STAGES; k++)
        drain_stage(q, (q->next_stage + k) % STAGES);
}

void queue_finish(device_queue *q)
{
    queue_flush(q);
    queue_drain(q);
    if (works(q))
        q->operations->finish(q->device);
}
