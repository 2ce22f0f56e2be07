// One CUDA device: a stream, and a graph for each batch of launches, so that an iteration costs the
// host a single call.
#include "accel/cuda/copies.h"
#include "accel/cuda/driver.h"
#include "accel/portable.h"
#include "accel/worker/kernel_table.h"

#include <string.h>

// accel/cuda/kernels.cu in each precision, from the build.
extern const unsigned long long cuda_image_4[], cuda_image_8[];

// More than the different batches of a solve, on one device or several.
enum { MAX_GRAPHS = 64 };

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

    CUstream stream;
    CUevent transfers[STAGES];
    bool is_recorded[STAGES]; // the event comes after the stage's last transfer

    CUfunction copy_kernel;
    copy_list copies; // that have yet to be launched
    uint32_t copy_count;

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

// ---- Small transfers ---------------------------------------------------------------------------

// The stream, with all that has been asked for so far.
static CUstream take_stream(cuda_device *self)
{
    uint32_t groups = 0;
    for (; self->copy_count > 0; self->copy_count--)
        groups += copy_groups(self->copies.items[self->copy_count - 1]);
    if (groups > 0)
        (void)CALL(self, cuLaunchKernel, self->copy_kernel, groups, 1, 1,
                   self->block_sizes[KERNEL_BEGIN], 1, 1, 0, self->stream,
                   (void *[]){&self->copies}, NULL);
    return self->stream;
}

static bool overlap(const char *a, size_t a_bytes, const char *b, size_t b_bytes)
{
    return (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

static void add_copy(cuda_device *self, small_copy c)
{
    bool must_follow = self->copy_count == MAX_COPIES;
    for (uint32_t k = 0; k < self->copy_count; k++) {
        const small_copy old = self->copies.items[k];
        must_follow |= overlap(old.target, old.bytes, c.target, c.bytes) ||
                       overlap(old.target, old.bytes, c.source, c.bytes) ||
                       overlap(old.source, old.bytes, c.target, c.bytes);
    }
    if (must_follow)
        take_stream(enter(&self->base));
    self->copies.items[self->copy_count++] = c;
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
    CUstream stream = take_stream(self);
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
    CUstream stream = take_stream(self);
    forget_graphs(self); // they hold the old address
    if (*memory && CALL(self, cuMemFree, *memory))
        *memory = 0;
    (void)(CALL(self, cuMemAlloc, memory, bytes) &&
           CALL(self, cuMemsetD8Async, *memory, 0, bytes, stream));
}

static CUdeviceptr address_of(const cuda_device *self, region r)
{
    return self->buffers[r.buffer] + r.offset;
}

// With unified addressing, the host's pointers and the device's are of one kind.
static char *pointer_to(const cuda_device *self, region r)
{
    return (char *)address_of(self, r); // NOLINT(performance-no-int-to-ptr)
}

static void record_stage(cuda_device *self, uint32_t stage)
{
    self->is_recorded[stage] = CALL(self, cuEventRecord, self->transfers[stage], take_stream(self));
}

static void upload(device *d, uint32_t stage, const void *staged, region r)
{
    cuda_device *self = (cuda_device *)d;
    self->is_recorded[stage] = false;
    if (r.bytes <= MAX_COPY_BYTES)
        add_copy(self, (small_copy){pointer_to(self, r), staged, (unsigned)r.bytes});
    else if (CALL(self, cuMemcpyHtoDAsync, address_of(self, r), staged, r.bytes,
                  take_stream(enter(d))))
        record_stage(self, stage);
}

static void download(device *d, uint32_t stage, void *staged, region r)
{
    cuda_device *self = (cuda_device *)d;
    self->is_recorded[stage] = false;
    if (r.bytes <= MAX_COPY_BYTES)
        add_copy(self, (small_copy){staged, pointer_to(self, r), (unsigned)r.bytes});
    else if (CALL(self, cuMemcpyDtoHAsync, staged, address_of(self, r), r.bytes,
                  take_stream(enter(d))))
        record_stage(self, stage);
}

static bool is_busy(device *d, uint32_t stage)
{
    const cuda_device *self = (cuda_device *)d;
    return !self->is_recorded[stage] ||
           enter(d)->cu.cuEventQuery(self->transfers[stage]) == CUDA_ERROR_NOT_READY;
}

static void await(device *d, uint32_t stage)
{
    cuda_device *self = enter(d);
    if (!self->is_recorded[stage])
        record_stage(self, stage);
    (void)CALL(self, cuEventSynchronize, self->transfers[stage]);
}

static void finish(device *d)
{
    cuda_device *self = enter(d);
    (void)CALL(self, cuStreamSynchronize, take_stream(self));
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
    if (self->stream) {
        cu->cuStreamSynchronize(self->stream);
        cu->cuStreamDestroy(self->stream);
    }
    forget_graphs(self);
    for (uint32_t stage = 0; stage < STAGES && self->base.stages[stage]; stage++)
        cu->cuMemFreeHost(self->base.stages[stage]);
    for (uint32_t stage = 0; stage < STAGES && self->transfers[stage]; stage++)
        cu->cuEventDestroy(self->transfers[stage]);
    for (uint32_t buffer = 0; buffer < DEVICE_BUFFER_COUNT; buffer++)
        if (self->buffers[buffer])
            cu->cuMemFree(self->buffers[buffer]);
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
        !CALL(self, cuModuleGetFunction, &self->copy_kernel, self->module,
              symbol_of("copy", request->is_double).text) ||
        !CALL(self, cuStreamCreate, &self->stream, CU_STREAM_NON_BLOCKING))
        return;
    for (kernel_id kernel = 0; kernel < DEVICE_KERNEL_COUNT; kernel++) {
        load_kernel(self, self->module, kernel,
                    symbol_of(kernel_table[kernel].entry, request->is_double).text,
                    kernel_table[kernel].threads);
    }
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
