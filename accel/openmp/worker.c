// The worker on the host's own threads. It shares the host's memory and does each operation as it
// is queued, so there is nothing to send, fetch or wait for.
#include "accel/worker/worker.h"
#include "accel/kernels/cpu/kernels.h"

#include <stdio.h>
#include <stdlib.h>

SIMD_VARIANTS(cpu_kernels, kernels);

typedef struct openmp_worker {
    worker base;
    team *threads;
    const cpu_kernels *table;
    kernel_args args;
} openmp_worker;

static void attach(worker *w, buffer_id id, void *host, size_t bytes)
{
    (void)bytes;
    ((openmp_worker *)w)->args.buffers[id] = host;
}

static void launch(worker *w, kernel_list list, uint32_t chunks)
{
    openmp_worker *self = (openmp_worker *)w;
    for (uint32_t k = 0; k < list.count; k++) {
        const kernel_id id = list.kernels[k];
        if (id < FIRST_SCALAR_KERNEL)
            team_for(self->threads, chunks, self->table->run[id], &self->args);
        else
            self->table->run[id](&self->args, id);
    }
}

static void close_worker(worker *w)
{
    free(w);
}

static void describe(simd_level simd, char *name, size_t size)
{
    snprintf(name, size, "CPU (%s)", simd_name(simd));
}

static void list_devices(device_list *found, error_text *why)
{
    (void)why;
    device_info *cpu = &found->items[found->count++];
    *cpu = (device_info){.kind = DEVICE_CPU, .has_double = true, .weight = 1};
    describe(simd_best(), cpu->name, sizeof cpu->name);
}

static worker *open_worker(const worker_config *config, const device_list *chosen, error_text *why)
{
    (void)chosen, (void)why;
    openmp_worker *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->base =
        (worker){.run_ahead = 1, .attach = attach, .launch = launch, .close = close_worker};
    describe(config->simd, self->base.name, sizeof self->base.name);
    self->threads = config->threads;
    self->table = kernels[config->simd][config->is_double];
    return &self->base;
}

const backend openmp_backend = {list_devices, open_worker};
