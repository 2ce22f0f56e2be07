#include "accel/offload/queue.h"

#include "accel/host/reals.h"

#include <string.h>

void queue_flush(device_queue *q)
{
    if (q->batch.count > 0 && queue_works(q))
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
    if (queue_works(q)) {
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

static char *in_stage(const device_queue *q, uint32_t stage, size_t offset)
{
    return (char *)q->device->stages[stage] + offset;
}

static void drain_stage(device_queue *q, uint32_t stage)
{
    stage_use *use = &q->uses[stage];
    if (use->bytes > 0 && queue_works(q))
        q->operations->await(q->device, stage);
    for (const download *d = use->downloads; d < use->downloads + use->download_count; d++)
        if (queue_works(q))
            copy(q, d->destination, in_stage(q, stage, d->offset), d->bytes);
    use->bytes = use->download_count = 0;
}

// Finds room in the last stage, or else in the other. False if the device has failed.
static bool take_room(device_queue *q, size_t bytes, size_t *offset)
{
    enum { ALIGNMENT = 64 };
    const uint32_t last = q->stage;
    queue_flush(q);
    if (q->uses[last].bytes + bytes > q->stage_bytes ||
        q->uses[last].download_count == MAX_DOWNLOADS) {
        q->stage = (last + 1) % STAGES;
        drain_stage(q, q->stage);
    }
    if (!queue_works(q))
        return false;
    q->traffic->bytes += bytes;
    q->traffic->commands++;
    q->traffic->overlapped += q->uses[last].bytes > 0 && q->operations->is_busy(q->device, last);
    *offset = q->uses[q->stage].bytes;
    q->uses[q->stage].bytes += (size_t)groups_of(ALIGNMENT, bytes) * ALIGNMENT;
    return queue_works(q);
}

// Cuts from the front of `r` what fits in a stage.
static region cut(const device_queue *q, region *r)
{
    const region part = {r->buffer, r->offset, at_most(r->bytes, q->stage_bytes)};
    r->offset += part.bytes;
    r->bytes -= part.bytes;
    return part;
}

void queue_write(device_queue *q, region r, const void *source)
{
    for (size_t done = 0, offset; r.bytes > 0; done += q->stage_bytes) {
        const region part = cut(q, &r);
        if (take_room(q, part.bytes, &offset)) {
            copy(q, in_stage(q, q->stage, offset), (const char *)source + done, part.bytes);
            q->operations->upload(q->device, q->stage, in_stage(q, q->stage, offset), part);
        }
    }
}

void queue_read(device_queue *q, region r, void *destination)
{
    for (size_t done = 0, offset; r.bytes > 0; done += q->stage_bytes) {
        const region part = cut(q, &r);
        if (take_room(q, part.bytes, &offset)) {
            stage_use *use = &q->uses[q->stage];
            use->downloads[use->download_count++] =
                (download){(char *)destination + done, offset, part.bytes};
            q->operations->download(q->device, q->stage, in_stage(q, q->stage, offset), part);
        }
    }
}

void queue_send(device_queue *q, region r, const void *host)
{
    if (r.bytes > 0)
        queue_write(q, r, (const char *)host + r.offset);
}

void queue_fetch(device_queue *q, region r, void *host)
{
    if (r.bytes > 0)
        queue_read(q, r, (char *)host + r.offset);
}

void queue_drain(device_queue *q)
{
    for (uint32_t k = 1; k <= STAGES; k++)
        drain_stage(q, (q->stage + k) % STAGES);
}

void queue_finish(device_queue *q)
{
    queue_flush(q);
    queue_drain(q);
    if (queue_works(q))
        q->operations->finish(q->device);
}
