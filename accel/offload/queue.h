// The work on its way to one device. Launches are gathered into batches, and transfers are double
// buffered: the host fills or empties one staging buffer while the device is busy with the other.
// Small transfers share a stage, so that the host need not wait for them.
#pragma once

#include "accel/offload/device.h"

typedef struct download {
    void *destination;
    size_t offset, bytes; // in the stage
} download;

enum { MAX_DOWNLOADS = 32 };

typedef struct stage_use {
    size_t bytes; // 0 while no transfer is pending
    uint32_t download_count;
    download downloads[MAX_DOWNLOADS];
} stage_use;

typedef struct device_queue {
    device *device;
    const device_operations *operations;
    team *threads;
    worker_traffic *traffic;
    size_t stage_bytes;

    launch_batch batch;
    stage_use uses[STAGES];
    uint32_t stage; // of the last transfer
} device_queue;

static inline bool queue_works(const device_queue *q)
{
    return !q->device->failure.text[0];
}

// Once the device has failed these do nothing.
void queue_allocate(device_queue *q, uint32_t buffer, size_t bytes);
void queue_launch(device_queue *q, device_launch launch);
// Hands the launches so far to the device.
void queue_flush(device_queue *q);

// The source has been read when queue_write returns, and the destination is written by the time
// that queue_drain does.
void queue_write(device_queue *q, region r, const void *source);
void queue_read(device_queue *q, region r, void *destination);

// The same, given the host's copy of the whole buffer.
void queue_send(device_queue *q, region r, const void *host);
void queue_fetch(device_queue *q, region r, void *host);

// Waits for the transfers, or for everything.
void queue_drain(device_queue *q);
void queue_finish(device_queue *q);
