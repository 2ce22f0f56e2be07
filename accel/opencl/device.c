// One OpenCL device, with a context and an in-order queue of its own.
#include "accel/opencl/opencl.h"
#include "accel/worker/kernel_table.h"

#include <stdio.h>

typedef struct opencl_device {
    device base;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_program program, passes;
    uint32_t kernel_count;
    cl_kernel kernels[MAX_KERNELS];
    size_t group_sizes[MAX_KERNELS];
    cl_mem buffers[DEVICE_BUFFER_COUNT];
    cl_mem pinned[STAGES];
    cl_event transfers[STAGES];
} opencl_device;

static bool ok(opencl_device *self, cl_int code, const char *doing)
{
    if (code == CL_SUCCESS)
        return true;
    char name[32];
    snprintf(name, sizeof name, "OpenCL error %d", code);
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_INVALID_BUFFER_SIZE)
        device_out_of_memory(&self->base, name);
    return set_error(&self->base.failure, "the device failed while %s (%s)", doing, name);
}

static bool bind_buffer(opencl_device *self, uint32_t buffer)
{
    cl_int code = CL_SUCCESS;
    for (uint32_t kernel = 0; kernel < self->kernel_count && code == CL_SUCCESS; kernel++)
        code =
            clSetKernelArg(self->kernels[kernel], buffer, sizeof(cl_mem), &self->buffers[buffer]);
    return ok(self, code, "binding a buffer");
}

static void allocate(device *d, uint32_t buffer, size_t bytes)
{
    opencl_device *self = (opencl_device *)d;
    cl_mem *memory = &self->buffers[buffer];
    if (*memory)
        clReleaseMemObject(*memory);
    cl_int code;
    *memory = clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code == CL_SUCCESS)
        code = clEnqueueFillBuffer(self->queue, *memory, &(char){0}, 1, 0, bytes, 0, NULL, NULL);
    if (ok(self, code, "allocating"))
        bind_buffer(self, buffer);
}

// A queue may hold its commands back until it is flushed, and then nothing would overlap.
static void start(opencl_device *self, cl_int code, const char *doing)
{
    ok(self, code == CL_SUCCESS ? clFlush(self->queue) : code, doing);
}

// Only a stage's last transfer is waited for.
static cl_event *renew_event(opencl_device *self, uint32_t stage)
{
    if (self->transfers[stage])
        clReleaseEvent(self->transfers[stage]);
    self->transfers[stage] = NULL;
    return &self->transfers[stage];
}

static void upload(device *d, uint32_t stage, const void *staged, region r)
{
    opencl_device *self = (opencl_device *)d;
    start(self,
          clEnqueueWriteBuffer(self->queue, self->buffers[r.buffer], CL_FALSE, r.offset, r.bytes,
                               staged, 0, NULL, renew_event(self, stage)),
          "receiving data");
}

static void download(device *d, uint32_t stage, void *staged, region r)
{
    opencl_device *self = (opencl_device *)d;
    start(self,
          clEnqueueReadBuffer(self->queue, self->buffers[r.buffer], CL_FALSE, r.offset, r.bytes,
                              staged, 0, NULL, renew_event(self, stage)),
          "returning data");
}

static cl_int enqueue(const opencl_device *self, const device_launch *launch)
{
    cl_kernel kernel = self->kernels[launch->kernel];
    for (cl_uint k = 0; k < ENTRY_NUMBERS; k++) {
        const cl_int code =
            clSetKernelArg(kernel, DEVICE_BUFFER_COUNT + k, sizeof(cl_uint), &launch->numbers[k]);
        if (code != CL_SUCCESS)
            return code;
    }
    const size_t group_size = self->group_sizes[launch->kernel];
    const size_t threads = launch->groups * group_size;
    return clEnqueueNDRangeKernel(self->queue, kernel, 1, NULL, &threads, &group_size, 0, NULL,
                                  NULL);
}

static void run(device *d, const launch_batch *batch)
{
    opencl_device *self = (opencl_device *)d;
    cl_int code = CL_SUCCESS;
    for (uint32_t k = 0; k < batch->count && code == CL_SUCCESS; k++)
        code = enqueue(self, &batch->items[k]);
    start(self, code, "starting a kernel");
}

static bool is_busy(device *d, uint32_t stage)
{
    cl_int status = CL_COMPLETE;
    clGetEventInfo(((opencl_device *)d)->transfers[stage], CL_EVENT_COMMAND_EXECUTION_STATUS,
                   sizeof status, &status, NULL);
    return status > CL_COMPLETE;
}

static void await(device *d, uint32_t stage)
{
    opencl_device *self = (opencl_device *)d;
    ok(self, clWaitForEvents(1, &self->transfers[stage]), "working");
}

static void finish(device *d)
{
    opencl_device *self = (opencl_device *)d;
    ok(self, clFinish(self->queue), "working");
}

// ---- Opening and closing -----------------------------------------------------------------------

static void release_queue(opencl_device *self)
{
    for (uint32_t stage = 0; stage < STAGES && self->base.stages[stage]; stage++) {
        clEnqueueUnmapMemObject(self->queue, self->pinned[stage], self->base.stages[stage], 0, NULL,
                                NULL);
    }
    clFinish(self->queue);
    for (uint32_t stage = 0; stage < STAGES; stage++) {
        renew_event(self, stage);
        if (self->pinned[stage])
            clReleaseMemObject(self->pinned[stage]);
    }
    clReleaseCommandQueue(self->queue);
}

static void stop_device(device *d)
{
    opencl_device *self = (opencl_device *)d;
    if (self->queue)
        release_queue(self);
    for (uint32_t kernel = 0; kernel < self->kernel_count; kernel++)
        clReleaseKernel(self->kernels[kernel]);
    for (uint32_t buffer = 0; buffer < DEVICE_BUFFER_COUNT; buffer++)
        if (self->buffers[buffer])
            clReleaseMemObject(self->buffers[buffer]);
    if (self->program)
        clReleaseProgram(self->program);
    if (self->passes)
        clReleaseProgram(self->passes);
    if (self->context)
        clReleaseContext(self->context);
}

static bool make_queue(opencl_device *self, cl_device_id id)
{
    cl_int code;
    self->context = clCreateContext(NULL, 1, &id, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        self->queue = clCreateCommandQueue(self->context, id, 0, &code);
    return ok(self, code, "starting");
}

// OpenCL has no word for pinned memory, but this is how drivers hand it out.
static bool pin_stages(opencl_device *self, size_t bytes)
{
    cl_int code = CL_SUCCESS;
    for (uint32_t stage = 0; stage < STAGES && code == CL_SUCCESS; stage++) {
        self->pinned[stage] =
            clCreateBuffer(self->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
        if (code == CL_SUCCESS) {
            self->base.stages[stage] =
                clEnqueueMapBuffer(self->queue, self->pinned[stage], CL_TRUE,
                                   CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &code);
        }
    }
    return ok(self, code, "pinning memory");
}

// A kernel runs only once every parameter is set, even those that it does not use.
static bool make_kernel(opencl_device *self, cl_program program, const char *symbol,
                        uint32_t threads)
{
    cl_int code;
    cl_kernel made = clCreateKernel(program, symbol, &code);
    if (!ok(self, code, "loading a kernel"))
        return false;
    size_t most = 0, *size = &self->group_sizes[self->kernel_count];
    self->kernels[self->kernel_count++] = made;
    code = clGetKernelWorkGroupInfo(made, self->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most,
                                    NULL);
    for (*size = threads; *size > most && *size > 1;)
        *size /= 2;
    for (uint32_t buffer = 0; buffer < DEVICE_BUFFER_COUNT && code == CL_SUCCESS; buffer++)
        code = clSetKernelArg(made, buffer, sizeof(cl_mem), &self->buffers[buffer]);
    return ok(self, code, "loading a kernel");
}

static void load_passes(device *d, const device_request *request, const pass_program *program)
{
    opencl_device *self = (opencl_device *)d;
    self->passes = opencl_build(self->context, self->id, program->opencl[request->is_double],
                                request, &d->failure);
}

static void load_pass(device *d, uint32_t kernel, const char *symbol, uint32_t threads)
{
    (void)kernel; // they come in order
    opencl_device *self = (opencl_device *)d;
    make_kernel(self, self->passes, symbol, threads);
}

static void start_device(device *d, const device_request *request)
{
    opencl_device *self = (opencl_device *)d;
    error_text *why = &d->failure;
    cl_device_id ids[MAX_DEVICES];
    if (request->index >= opencl_find(ids, why)) {
        set_error(why, "the device has gone");
        return;
    }
    self->id = ids[request->index];
    if (make_queue(self, self->id) && pin_stages(self, request->stage_bytes))
        self->program = opencl_build(self->context, self->id, opencl_source, request, why);
    bool good = self->program != NULL;
    for (kernel_id kernel = 0; good && kernel < DEVICE_KERNEL_COUNT; kernel++)
        good = make_kernel(self, self->program,
                           symbol_of(kernel_table[kernel].entry, request->is_double).text,
                           kernel_table[kernel].threads);
}

const device_operations opencl_operations = {.size = sizeof(opencl_device),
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
