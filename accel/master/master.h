// The solver's side of the workers: it owns the host's copy of each buffer and queues the work.
#pragma once

#include "accel/master/backend.h"

typedef struct master master;

// NULL with a reason, or with none if there is no memory.
master *master_open(const worker_config *config, error_text *why);
void master_close(master *m);

const char *master_device(const master *m); // one name for all of them
const device_list *master_devices(const master *m);
uint32_t master_units(const master *m);
uint32_t master_run_ahead(const master *m);
bool master_has_trees(const master *m);
worker_traffic master_traffic(const master *m);

// See accel/offload/mirror.h. NULL unless the workers are one device, which runs the config's
// passes.
struct mirror *master_mirror(const master *m);

// Sets the number of chunks, after which every buffer is to be sent again.
void master_partition(master *m, uint32_t chunks);

// Does nothing to workers that have no such choice.
void master_set_gather(master *m, gather_mode mode);

// Sets a buffer's size and returns the host's copy, or NULL if there is no memory. A buffer that
// outgrows its memory is moved, and is then all zero.
void *master_size(master *m, buffer_id id, size_t bytes);

// These are queued. The host's copies are not to be touched until master_wait.
void master_send(master *m, buffer_id id);
void master_fetch(master *m, buffer_id id);
void master_launch(master *m, kernel_list list, uint32_t chunks);

// NULL, or why a worker failed.
const char *master_wait(master *m);
