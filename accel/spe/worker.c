// The PPE's side of the Cell worker. The SPEs reach the host's buffers by DMA, so there is nothing
// to send or fetch. They run the kernels on chunks, and the PPE those on the slices' sums.
#include "accel/host/pool.h"
#include "accel/kernels/cpu/kernels.h"
#include "accel/spe/model/probe.h"
#include "accel/spe/protocol.h"

#include <errno.h>
#include <libspe2.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_SPES = 8 };

SIMD_VARIANTS(cpu_kernels, kernels);
extern const spe_program_handle_t spe_program_portable_4, spe_program_portable_8;

typedef struct spe {
    spe_context_ptr_t context;
    pthread_t thread;
    spe_job *job;
    uintptr_t rank;
} spe;

typedef struct spe_worker {
    worker base;
    spe_job job;
    const cpu_kernels *table;
    kernel_args args;
    spe *spes; // (base.units) that are running
    error_text failure;
    pool memory;
} spe_worker;

// ---- Running -----------------------------------------------------------------------------------

static void attach(worker *w, buffer_id id, void *host, size_t bytes)
{
    (void)bytes;
    spe_worker *self = (spe_worker *)w;
    self->args.buffers[id] = host;
    self->job.buffer_ea[id] = (uintptr_t)host;
}

static void set_gather(worker *w, gather_mode mode)
{
    ((spe_worker *)w)->job.gather = mode;
}

// An SPE that has stopped is found out by its missing reply.
static void mail(const spe *s, unsigned message)
{
    spe_in_mbox_write(s->context, &message, 1, SPE_MBOX_ALL_BLOCKING);
}

static void await_reply(spe_worker *self, uint32_t rank, kernel_id id)
{
    spe_context_ptr_t context = self->spes[rank].context;
    unsigned reply;
    if (spe_out_intr_mbox_read(context, &reply, 1, SPE_MBOX_ALL_BLOCKING) < 0) {
        const char *fault = spe_probe_fault(context);
        set_error(&self->failure, "SPE %u stopped: %s", rank, fault ? fault : "its program ended");
    } else if (reply == SPE_NO_ROOM) {
        set_error(&self->failure, "kernel %d does not fit the local store of SPE %u", id, rank);
    } else if (reply != SPE_DONE) {
        set_error(&self->failure, "the program of SPE %u has no kernel %d", rank, id);
    }
}

static void run(spe_worker *self, kernel_id id)
{
    if (id >= FIRST_SCALAR_KERNEL) {
        self->table->run[id](&self->args, id);
        return;
    }
    for (uint32_t rank = 0; rank < self->job.spes; rank++)
        mail(&self->spes[rank], id);
    for (uint32_t rank = 0; rank < self->job.spes; rank++)
        await_reply(self, rank, id);
}

static void launch(worker *w, kernel_list list, uint32_t chunks)
{
    spe_worker *self = (spe_worker *)w;
    self->job.chunks = chunks;
    self->job.spes = chunks < w->units ? chunks : w->units;
    for (uint32_t k = 0; k < list.count && !self->failure.text[0]; k++)
        run(self, list.kernels[k]);
}

static const char *wait_for_queue(worker *w)
{
    spe_worker *self = (spe_worker *)w;
    spe_traffic sum = {0};
    for (uint32_t rank = 0; rank < w->units; rank++)
        spe_probe_traffic(self->spes[rank].context, &sum);
    w->traffic = (worker_traffic){
        .bytes = sum.bytes, .commands = sum.commands, .overlapped = sum.overlapped};
    return self->failure.text[0] ? self->failure.text : NULL;
}

// ---- Starting and stopping ---------------------------------------------------------------------

static void *run_program(void *context)
{
    const spe *s = context;
    unsigned entry = SPE_DEFAULT_ENTRY;
    void *rank = (void *)s->rank; // NOLINT(performance-no-int-to-ptr)
    spe_context_run(s->context, &entry, 0, s->job, rank, NULL);
    return NULL;
}

// Returns 0 or an error number.
static int start(spe *s, const spe_program_handle_t *program)
{
    s->context = spe_context_create(0, NULL);
    if (!s->context)
        return errno;
    const int error = spe_program_load(s->context, program) < 0
                          ? errno
                          : pthread_create(&s->thread, NULL, run_program, s);
    if (error)
        spe_context_destroy(s->context);
    return error;
}

static void close_worker(worker *w)
{
    spe_worker *self = (spe_worker *)w;
    for (const spe *s = self->spes; s < self->spes + w->units; s++) {
        mail(s, SPE_QUIT);
        pthread_join(s->thread, NULL);
        spe_context_destroy(s->context);
    }
    pool memory = self->memory;
    pool_free(&memory);
}

static bool start_all(spe_worker *self, uint32_t count, bool is_double, error_text *why)
{
    for (uint32_t rank = 0; rank < count; rank++) {
        spe *s = &self->spes[rank];
        *s = (spe){.job = &self->job, .rank = rank};
        const int error = start(s, is_double ? &spe_program_portable_8 : &spe_program_portable_4);
        if (error) {
            char cause[80];
            strerror_r(error, cause, sizeof cause);
            return set_error(why, "SPE %u of %u does not start: %s", rank, count, cause);
        }
        self->base.units++;
    }
    return true;
}

static worker *open_worker(const worker_config *config, const device_list *chosen, error_text *why)
{
    const uint32_t count = config->units > 0 ? config->units : DEFAULT_SPES;
    pool memory = {0};
    spe_worker *self = POOL_NEW(&memory, spe_worker, 1);
    spe *spes = POOL_NEW(&memory, spe, count);
    if (memory.failed) {
        pool_free(&memory);
        return NULL;
    }
    *self = (spe_worker){.base = {.run_ahead = 1,
                                  .attach = attach,
                                  .launch = launch,
                                  .set_gather = set_gather,
                                  .wait = wait_for_queue,
                                  .close = close_worker},
                         .job.gather = GATHER_WINDOW,
                         .table = kernels[SIMD_PORTABLE][config->is_double],
                         .spes = spes,
                         .memory = memory};
    snprintf(self->base.name, sizeof self->base.name, "%s", chosen->items[0].name);
    if (!start_all(self, count, config->is_double, why)) {
        close_worker(&self->base);
        return NULL;
    }
    return &self->base;
}

static void list_devices(device_list *found, error_text *why)
{
    (void)why;
    found->items[found->count++] =
        (device_info){.name = "Cell SPEs (a software model that has not run on a Cell)",
                      .kind = DEVICE_MODEL,
                      .has_double = true,
                      .weight = 1};
}

const backend spe_backend = {list_devices, open_worker};
