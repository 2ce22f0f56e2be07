// One CUDA device: a stream for transfers, a stream for kernels, and a graph for each batch of
// launches, so that an iteration costs the host a single call.
#include "accel/cuda/driver.h"
#include "accel/portable.h"
#include "accel/worker/kernel_table.h"

#include <string.h>

// accel/cuda/kernels.cu in each precision, from the build.
extern const unsigned long long cuda_image_4[], cuda_image_8[];

typedef enum stream_id { STREAM_TRANSFERS, STREAM_KERNELS, STREAM_COUNT } stream_id;

// More than the different batches of a solve, on one device or several.
enum { MAX_GRAPHS = 32 };

typedef struct graph {
    launch_batch batch;
    CUgraphExec executable;
} graph;

typedef struct cuda_device {
    device base;
    cuda_driver cu;
    CUdevice id;
    CUcontext context;
    CUmodule module, passes;
    CUfunction functions[MAX_KERNELS];
    uint32_t block_sizes[MAX_KERNELS];
    CUdeviceptr buffers[DEVICE_BUFFER_COUNT];

    CUstream streams[STREAM_COUNT];
    stream_id last_stream;
    CUevent handover, transfers[STAGES];

    uint32_t graph_count;
    graph graphs[MAX_GRAPHS];
} cuda_device;

static bool ok(cuda_device *self, CUresult code, const char *call)
{
    if (code == CUDA_SUCCESS)
        return true;
    const char *name = cuda_error_name(&self->cu, code);
    if (code == CUDA_ERROR_OUT_OF_MEMORY)
        device_out_of_memory(&self->base, name);
    return set_error(&self->base.failure, "the device failed (%s from %s)", name, call);
}

// Calls the driver, unless the device has already failed. True if all is well.
#define CALL(self, name, ...)                                                                      \
    (!(self)->base.failure.text[0] && ok(self, (self)->cu.name(__VA_ARGS__), #name))

// A context is current for one thread, and the caller may have changed either since the last call.
static cuda_device *enter(device *d)
{
    cuda_device *self = (cuda_device *)d;
    (void)CALL(self, cuCtxSetCurrent, self->context);
    return self;
}

// The stream, made to follow all that was queued on the other.
static CUstream take_stream(cuda_device *self, stream_id id)
{
    if (id != self->last_stream &&
        CALL(self, cuEventRecord, self->handover, self->streams[self->last_stream]) &&
        CALL(self, cuStreamWaitEvent, self->streams[id], self->handover, 0))
        self->last_stream = id;
    return self->streams[id];
}

// ---- Kernels -----------------------------------------------------------------------------------

static CUresult launch_kernel(cuda_device *self, device_launch launch, CUstream stream)
{
    void *parameters[DEVICE_BUFFER_COUNT + ENTRY_NUMBERS];
    for (uint32_t k = 0; k < DEVICE_BUFFER_COUNT; k++)
        parameters[k] = &self->buffers[k];
    for (uint32_t k = 0; k < ENTRY_NUMBERS; k++)
        parameters[DEVICE_BUFFER_COUNT + k] = &launch.numbers[k];
    return self->cu.cuLaunchKernel(self->functions[launch.kernel], launch.groups, 1, 1,
                                   self->block_sizes[launch.kernel], 1, 1, 0, stream, parameters,
                                   NULL);
}

static void launch_each(cuda_device *self, const launch_batch *batch, CUstream stream)
{
    for (uint32_t k = 0; k < batch->count && !self->base.failure.text[0]; k++)
        ok(self, launch_kernel(self, batch->items[k], stream), "cuLaunchKernel");
}

static void forget_graphs(cuda_device *self)
{
    while (self->graph_count > 0)
        self->cu.cuGraphExecDestroy(self->graphs[--self->graph_count].executable);
}

static CUgraphExec record(cuda_device *self, const launch_batch *batch, CUstream stream)
{
    if (!CALL(self, cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL))
        return NULL;
    launch_each(self, batch, stream);
    CUgraph captured = NULL;
    CUgraphExec executable = NULL;
    // Even after a failure, or the stream would be left capturing.
    if (ok(self, self->cu.cuStreamEndCapture(stream, &captured), "cuStreamEndCapture")) {
        (void)CALL(self, cuGraphInstantiateWithFlags, &executable, captured, 0);
        self->cu.cuGraphDestroy(captured);
    }
    return executable;
}

static CUgraphExec graph_of(cuda_device *self, const launch_batch *batch, CUstream stream)
{
    for (const graph *g = self->graphs; g < self->graphs + self->graph_count; g++)
        if (g->batch.count == batch->count &&
            memcmp(g->batch.items, batch->items, batch->count * sizeof *batch->items) == 0)
            return g->executable;
    if (self->graph_count == MAX_GRAPHS)
        forget_graphs(self);
    CUgraphExec executable = record(self, batch, stream);
    if (executable)
        self->graphs[self->graph_count++] = (graph){*batch, executable};
    return executable;
}

// Those of passes and of the halo change with every set of contacts, and would not be used again.
static bool is_worth_recording(const launch_batch *batch)
{
    for (uint32_t k = 0; k < batch->count; k++)
        if (batch->items[k].kernel >= KERNEL_PACK_HALO)
            return false;
    return batch->count > 1;
}

static void run(device *d, const launch_batch *batch)
{
    cuda_device *self = enter(d);
    CUstream stream = take_stream(self, STREAM_KERNELS);
    if (is_worth_recording(batch)) {
        CUgraphExec executable = graph_of(self, batch, stream);
        (void)CALL(self, cuGraphLaunch, executable, stream);
    } else {
        launch_each(self, batch, stream);
    }
}

// ---- Memory ------------------------------------------------------------------------------------

static void allocate(device *d, uint32_t buffer, size_t bytes)
{
    cuda_device *self = enter(d);
    CUdeviceptr *memory = &self->buffers[buffer];
    forget_graphs(self); // they hold the old address
    if (*memory && CALL(self, cuMemFree, *memory))
        *memory = 0;
    CUstream stream = take_stream(self, STREAM_TRANSFERS);
    (void)(CALL(self, cuMemAlloc, memory, bytes) &&
           CALL(self, cuMemsetD8Async, *memory, 0, bytes, stream));
}

static void upload(device *d, uint32_t stage, const void *staged, region r)
{
    cuda_device *self = enter(d);
    CUstream stream = take_stream(self, STREAM_TRANSFERS);
    (void)(CALL(self, cuMemcpyHtoDAsync, self->buffers[r.buffer] + r.offset, staged, r.bytes,
                stream) &&
           CALL(self, cuEventRecord, self->transfers[stage], stream));
}

static void download(device *d, uint32_t stage, void *staged, region r)
{
    cuda_device *self = enter(d);
    CUstream stream = take_stream(self, STREAM_TRANSFERS);
    (void)(CALL(self, cuMemcpyDtoHAsync, staged, self->buffers[r.buffer] + r.offset, r.bytes,
                stream) &&
           CALL(self, cuEventRecord, self->transfers[stage], stream));
}

static bool is_busy(device *d, uint32_t stage)
{
    const cuda_device *self = enter(d);
    return self->cu.cuEventQuery(self->transfers[stage]) == CUDA_ERROR_NOT_READY;
}

static void await(device *d, uint32_t stage)
{
    cuda_device *self = enter(d);
    (void)CALL(self, cuEventSynchronize, self->transfers[stage]);
}

static void finish(device *d)
{
    cuda_device *self = enter(d);
    (void)CALL(self, cuStreamSynchronize, self->streams[self->last_stream]);
}

// ---- Opening and closing -----------------------------------------------------------------------

// The context may have other users, so all that is ours is given back one by one.
static void stop_device(device *d)
{
    cuda_device *self = (cuda_device *)d;
    if (!self->context)
        return;
    const cuda_driver *cu = &self->cu;
    cu->cuCtxSetCurrent(self->context);
    for (stream_id id = 0; id < STREAM_COUNT && self->streams[id]; id++)
        cu->cuStreamSynchronize(self->streams[id]);
    forget_graphs(self);
    for (stream_id id = 0; id < STREAM_COUNT && self->streams[id]; id++)
        cu->cuStreamDestroy(self->streams[id]);
    for (uint32_t stage = 0; stage < STAGES && self->base.stages[stage]; stage++)
        cu->cuMemFreeHost(self->base.stages[stage]);
    for (uint32_t stage = 0; stage < STAGES && self->transfers[stage]; stage++)
        cu->cuEventDestroy(self->transfers[stage]);
    for (uint32_t buffer = 0; buffer < DEVICE_BUFFER_COUNT; buffer++)
        if (self->buffers[buffer])
            cu->cuMemFree(self->buffers[buffer]);
    if (self->handover)
        cu->cuEventDestroy(self->handover);
    if (self->module)
        cu->cuModuleUnload(self->module);
    if (self->passes)
        cu->cuModuleUnload(self->passes);
    cu->cuDevicePrimaryCtxRelease(self->id);
}

static void load_kernel(cuda_device *self, CUmodule module, uint32_t kernel, const char *symbol,
                        uint32_t threads)
{
    (void)CALL(self, cuModuleGetFunction, &self->functions[kernel], module, symbol);
    self->block_sizes[kernel] = min_u32(
        threads, cuda_attribute(&self->cu, self->id, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
}

static void load_passes(device *d, const device_request *request, const pass_program *program)
{
    cuda_device *self = enter(d);
    (void)CALL(self, cuModuleLoadData, &self->passes, program->cuda[request->is_double]);
}

static void load_pass(device *d, uint32_t kernel, const char *symbol, uint32_t threads)
{
    cuda_device *self = enter(d);
    load_kernel(self, self->passes, kernel, symbol, threads);
}

static void start_device(device *d, const device_request *request)
{
    cuda_device *self = (cuda_device *)d;
    if (!cuda_load(&self->cu, &d->failure) ||
        !CALL(self, cuDeviceGet, &self->id, (int)request->index) ||
        !CALL(self, cuDevicePrimaryCtxRetain, &self->context, self->id) ||
        !CALL(self, cuCtxSetCurrent, self->context) ||
        !CALL(self, cuModuleLoadData, &self->module,
              request->is_double ? cuda_image_8 : cuda_image_4) ||
        !CALL(self, cuEventCreate, &self->handover, CU_EVENT_DISABLE_TIMING))
        return;
    for (kernel_id kernel = 0; kernel < DEVICE_KERNEL_COUNT; kernel++) {
        load_kernel(self, self->module, kernel,
                    symbol_of(kernel_table[kernel].entry, request->is_double).text, CHUNK);
    }
    for (stream_id id = 0; id < STREAM_COUNT; id++)
        (void)CALL(self, cuStreamCreate, &self->streams[id], CU_STREAM_NON_BLOCKING);
    for (uint32_t stage = 0; stage < STAGES; stage++) {
        (void)(CALL(self, cuMemAllocHost, &self->base.stages[stage], request->stage_bytes) &&
               CALL(self, cuEventCreate, &self->transfers[stage], CU_EVENT_DISABLE_TIMING));
    }
}

const device_operations cuda_operations = {.size = sizeof(cuda_device),
                                           .start = start_device,
                                           .stop = stop_device,
                                           .load_passes = load_passes,
                                           .load_pass = load_pass,
                                           .allocate = allocate,
                                           .upload = upload,
                                           .download = download,
                                           .run = run,
                                           .finish = finish,
                                           .is_busy = is_busy,
                                           .await = await};
