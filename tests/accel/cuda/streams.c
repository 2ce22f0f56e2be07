// The test driver's streams, events and graphs. A stream advances only as far as a wait requires.
#include "accel/cuda/copies.h"
#include "accel/kernels/device/parameters.h"
#include "tests/accel/cuda/driver.h"
#include "tests/accel/cuda/fibres.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A place in a stream: reached once that many of its commands are done.
struct CUevent_st {
    CUstream stream;
    unsigned long commands;
};

#define AS_POINTER_TYPE(id, type, name) void *,
typedef void entry_point(DEVICE_BUFFERS(AS_POINTER_TYPE) unsigned, unsigned, unsigned);

void tela_copy_4(copy_list list);
void tela_copy_8(copy_list list);

typedef struct command {
    enum { FILL, UPLOAD, DOWNLOAD, LAUNCH, COPY } kind;

    CUdeviceptr address;
    void *host;
    size_t bytes;
    unsigned char value;

    entry_point *kernel;
    unsigned blocks, threads;
    void *buffers[DEVICE_BUFFER_COUNT];
    unsigned numbers[ENTRY_NUMBERS];
    copy_list copies;

    struct command *next;
} command;

// A graph is a stream that never runs.
struct CUstream_st {
    CUcontext context;
    command *first, *last;
    unsigned long queued, done;
    CUstream capture;
};

// ---- Running -----------------------------------------------------------------------------------

#define AS_BUFFER(id, type, name) c->buffers[BUFFER_##id],

static void call_kernel(const void *launch)
{
    const command *c = launch;
    const unsigned *n = c->numbers;
    c->kernel(DEVICE_BUFFERS(AS_BUFFER) n[0], n[1], n[2]);
}

static CUresult run_kernel(CUcontext context, command *c)
{
    for (int k = 0; k < DEVICE_BUFFER_COUNT; k++)
        if (c->buffers[k] && !is_on_device(context, (uintptr_t)c->buffers[k], 1))
            return CUDA_ERROR_ILLEGAL_ADDRESS;
    const bool is_wrong = setting("TELA_TEST_CUDA_WRONG", 0) && c->numbers[2] == KERNEL_PRODUCT;
    const bool ran = context->kernels_run++ < setting("TELA_TEST_CUDA_FAIL_AFTER", ULONG_MAX) &&
                     fibres_run(c->blocks - is_wrong, c->threads, call_kernel, c);
    return ran ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED;
}

static void call_copy(const void *launch)
{
    tela_copy_4(((const command *)launch)->copies);
}

static CUresult run_copies(CUcontext context, command *c)
{
    unsigned groups = 0;
    for (const small_copy *k = c->copies.items; groups < c->blocks; groups += copy_groups(*k++)) {
        const bool is_upload = is_pinned(k->source, k->bytes);
        if (!is_on_device(context, (uintptr_t)(is_upload ? k->target : k->source), k->bytes) ||
            !(is_upload || is_pinned(k->target, k->bytes)))
            return CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    return fibres_run(c->blocks, c->threads, call_copy, c) ? CUDA_SUCCESS
                                                           : CUDA_ERROR_LAUNCH_FAILED;
}

static CUresult run_transfer(CUcontext context, const command *c)
{
    if (!is_on_device(context, c->address, c->bytes) ||
        (c->kind != FILL && !is_pinned(c->host, c->bytes)))
        return CUDA_ERROR_ILLEGAL_ADDRESS;
    if (c->kind == FILL)
        memset(as_pointer(c->address), c->value, c->bytes);
    else if (c->kind == UPLOAD)
        memcpy(as_pointer(c->address), c->host, c->bytes);
    else
        memcpy(c->host, as_pointer(c->address), c->bytes);
    return CUDA_SUCCESS;
}

static command *take_first(CUstream s)
{
    command *c = s->first;
    s->first = c->next;
    s->done++;
    return c;
}

// As on a real device, a failure shows only at a wait, and then lasts.
static CUresult reach(struct CUevent_st place)
{
    CUstream s = place.stream;
    while (s->done < place.commands) {
        command *c = take_first(s);
        if (s->context->failure == CUDA_SUCCESS) {
            s->context->failure = c->kind == LAUNCH ? run_kernel(s->context, c)
                                  : c->kind == COPY ? run_copies(s->context, c)
                                                    : run_transfer(s->context, c);
        }
        free(c);
    }
    return s->context->failure;
}

static CUresult push(CUstream s, command c)
{
    if (s->context != current_context())
        return CUDA_ERROR_INVALID_CONTEXT;
    if (s->capture)
        return c.kind == LAUNCH ? push(s->capture, c) : CUDA_ERROR_ILLEGAL_STATE;
    command *queued = malloc(sizeof c);
    if (!queued)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *queued = c;
    queued->next = NULL;
    *(s->first ? &s->last->next : &s->first) = queued;
    s->last = queued;
    s->queued++;
    return CUDA_SUCCESS;
}

// ---- Streams -----------------------------------------------------------------------------------

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    (void)flags;
    *stream = calloc(1, sizeof **stream);
    if (!*stream)
        return CUDA_ERROR_OUT_OF_MEMORY;
    (*stream)->context = current_context();
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream)
{
    while (stream->first)
        free(take_first(stream));
    free(stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return reach((struct CUevent_st){stream, stream->queued});
}

CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char uc, size_t n, CUstream stream)
{
    return push(stream, (command){FILL, .address = dst, .bytes = n, .value = uc});
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void *source, size_t bytes, CUstream stream)
{
    return push(stream,
                (command){UPLOAD, .address = target, .host = (void *)source, .bytes = bytes});
}

CUresult cuMemcpyDtoHAsync(void *target, CUdeviceptr source, size_t bytes, CUstream stream)
{
    return push(stream, (command){DOWNLOAD, .address = source, .host = target, .bytes = bytes});
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridDimX, unsigned gridDimY,
                        unsigned gridDimZ, unsigned blockDimX, unsigned blockDimY,
                        unsigned blockDimZ, unsigned sharedMemBytes, CUstream stream, void **params,
                        void **extra)
{
    if (gridDimX == 0 || blockDimX == 0 || blockDimX > most_threads() ||
        gridDimY * gridDimZ * blockDimY * blockDimZ != 1 || sharedMemBytes || extra)
        return CUDA_ERROR_INVALID_VALUE;
    if ((void *)function == (void *)tela_copy_4 || (void *)function == (void *)tela_copy_8)
        return push(stream, (command){COPY, .blocks = gridDimX, .threads = blockDimX,
                                      .copies = *(copy_list *)params[0]});
    command c = {LAUNCH, .kernel = (entry_point *)function, .blocks = gridDimX,
                 .threads = blockDimX};
    for (int k = 0; k < DEVICE_BUFFER_COUNT; k++)
        c.buffers[k] = *(void **)params[k];
    for (int k = 0; k < ENTRY_NUMBERS; k++)
        c.numbers[k] = *(unsigned *)params[DEVICE_BUFFER_COUNT + k];
    return push(stream, c);
}

// ---- Events ------------------------------------------------------------------------------------

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    (void)flags;
    *event = calloc(1, sizeof **event);
    return *event ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuEventDestroy(CUevent event)
{
    free(event);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    *event = (struct CUevent_st){stream, stream->queued};
    return stream->capture ? CUDA_ERROR_ILLEGAL_STATE : CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event)
{
    if (!event->stream)
        return CUDA_ERROR_ILLEGAL_STATE;
    return event->stream->done < event->commands ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event)
{
    return event->stream ? reach(*event) : CUDA_ERROR_ILLEGAL_STATE;
}

// ---- Graphs ------------------------------------------------------------------------------------

static CUresult replay(CUstream recorded, CUstream stream)
{
    CUresult code = CUDA_SUCCESS;
    for (const command *c = recorded->first; c && code == CUDA_SUCCESS; c = c->next)
        code = push(stream, *c);
    return code;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    (void)mode;
    return stream->capture ? CUDA_ERROR_ILLEGAL_STATE : cuStreamCreate(&stream->capture, 0);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    *graph = (CUgraph)stream->capture;
    stream->capture = NULL;
    return *graph ? CUDA_SUCCESS : CUDA_ERROR_ILLEGAL_STATE;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags)
{
    (void)flags;
    CUstream copy;
    const CUresult code = cuStreamCreate(&copy, 0);
    *exec = (CUgraphExec)copy;
    return code == CUDA_SUCCESS ? replay((CUstream)graph, copy) : code;
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream)
{
    return replay((CUstream)exec, stream);
}

CUresult cuGraphDestroy(CUgraph graph)
{
    return cuStreamDestroy((CUstream)graph);
}

CUresult cuGraphExecDestroy(CUgraphExec exec)
{
    return cuStreamDestroy((CUstream)exec);
}
