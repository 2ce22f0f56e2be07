// Where a mirror keeps each range of the host's memory. Its heaps are buffers of the device, from
// which it allocates in turn and never frees.
#pragma once

#include "accel/offload/mirror.h"
#include "accel/offload/multi_device.h"
#include "accel/offload/sparse_copy.h"

typedef struct mirror_block {
    char *host;
    region place;
    mirror_kind kind;
    char *shadow; // what was last sent, of one that is tracked or watched
} mirror_block;

typedef LIST(mirror_block) block_list;

typedef struct pending_fetch {
    sparse_packet *packet;
    char *items;
} pending_fetch;

struct mirror {
    multi_device *owner;
    device_queue *queue;
    uint32_t pass_count;
    const char *passes[MAX_KERNELS - DEVICE_KERNEL_COUNT];

    block_list blocks;  // of the commit: apart, and in order
    block_list later;   // from mirror_allocate
    block_list watched; // each lies within one of the first
    LIST(char *) links; // in order
    uint32_t heap_count;
    size_t heap_used, heap_bytes, later_bytes; // of the last heap; and of all but the first
    pool memory;

    uint64_t addresses[DEVICE_BUFFER_COUNT];
    uint32_t located; // the owner's allocations, as of those

    MIRROR_LIST(char) packets;
    size_t packet_bytes; // used since the last wait
    LIST(pending_fetch) fetches;
    LIST(char) translated;
    LIST(uint32_t) changed;
};

// Always false.
bool mirror_out_of_memory(mirror *m);

// Each of these fails the mirror if the address is not in it.
const mirror_block *mirror_find(mirror *m, const void *host, mirror_block *spare);
region mirror_region(mirror *m, const void *host, size_t bytes);
uint64_t mirror_address(mirror *m, const void *host);

// Asks the device where its buffers are, if any is new. Returns whether it did.
bool mirror_locate(mirror *m);
void mirror_queue_locate(mirror *m, uint64_t addresses[DEVICE_BUFFER_COUNT]);
