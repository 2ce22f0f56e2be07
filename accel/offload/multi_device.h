// The worker for devices with memory of their own, one or several, whatever drives them.
//
// Domain decomposition by rows: each device is sent a range of whole chunks. Between kernels they
// exchange the halo of p and all-gather what is kept by slice. Each then runs the scalar kernels
// and the preconditioner's trees on all of that in the same order, so their number never changes a
// result.
#pragma once

#include "accel/host/pool.h"
#include "accel/host/reals.h"
#include "accel/offload/queue.h"

// A device's range, if it is not empty.
typedef struct subdomain {
    device_queue *queue;
    uint32_t first, end; // chunks
} subdomain;

// A subdomain's rows that others read, and then their rows that it reads.
typedef struct halo {
    LIST(uint32_t) rows;
    LIST(char) entries; // four reals a row
    uint32_t exported;
    size_t device_capacity; // rows
} halo;

// A bit for each subdomain, in the order of `subdomains`.
typedef uint16_t subdomain_set;
_Static_assert(sizeof(subdomain_set) * 8 >= MAX_DEVICES, "a bit for each device");

typedef struct multi_device {
    worker base;
    device_list devices;
    device_queue queues[MAX_DEVICES];
    size_t real_bytes, total_bytes;
    device_request request; // the last device's
    void *host[BUFFER_COUNT];
    size_t host_bytes[BUFFER_COUNT];
    uint32_t allocations; // so far, of any buffer
    error_text failure;   // of the host's side

    uint32_t chunks;
    uint32_t segments, tree_height; // as of the slots that were last sent
    uint32_t subdomain_count;
    subdomain subdomains[MAX_DEVICES];

    halo halos[MAX_DEVICES];                      // in the order of `queues`
    LIST(subdomain_set) pattern_readers, readers; // of each row, without contacts and with them
    bool pattern_changed, dynamic_changed;
} multi_device;

#define FOR_SUBDOMAINS(s, m)                                                                       \
    for (const subdomain *(s) = (m)->subdomains; (s) < (m)->subdomains + (m)->subdomain_count;     \
         (s)++)

// A back end's `open`, given its way to drive one device.
worker *multi_device_open(const worker_config *config, const device_list *chosen,
                          const device_operations *operations, error_text *why);

// Where each device's range of chunks ends, in proportion to the weights.
void partition_chunks(const device_list *devices, uint32_t chunks, uint32_t *ends);

// Of its one device. NULL if there is no memory.
struct mirror *mirror_open(multi_device *owner, const pass_program *program);
void mirror_close(struct mirror *m);

// These are for several subdomains.

// Finds the halos again if the matrix's columns have been sent since it last did.
void exchange_prepare(multi_device *m);
// Gives every subdomain the rows of others that the kernel reads, and that only the host writes.
void exchange_before(const multi_device *m, kernel_id id);
// Gives every subdomain what the kernel table says to exchange.
void exchange_after(multi_device *m, kernel_id id);
void exchange_free(multi_device *m);
