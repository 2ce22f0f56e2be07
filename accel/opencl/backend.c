// Finds the OpenCL devices, through the ICD loader.
#include "accel/offload/multi_device.h"
#include "accel/opencl/opencl.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

// What a full profile promises, and kernels and passes may use.
enum { LOCAL_BYTES = 32 << 10 };

static uint32_t ask_platforms(cl_device_id found[MAX_DEVICES], error_text *why)
{
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_DEVICES, platforms, &platform_count) != CL_SUCCESS ||
        platform_count == 0) {
        set_error(why,
                  "no OpenCL driver is installed; add your GPU's, or pocl-opencl-icd for the CPU");
        return 0;
    }
    uint32_t count = 0;
    for (cl_uint k = 0; k < platform_count && k < MAX_DEVICES && count < MAX_DEVICES; k++) {
        const cl_uint room = MAX_DEVICES - count;
        cl_uint more = 0;
        if (clGetDeviceIDs(platforms[k], CL_DEVICE_TYPE_ALL, room, found + count, &more) ==
            CL_SUCCESS)
            count += more < room ? more : room;
    }
    return count;
}

// A driver starts when it is first asked, and meanwhile PoCL tells other threads that it has no
// devices. The driver belongs to the whole process, and so must the lock.
uint32_t opencl_find(cl_device_id found[MAX_DEVICES], error_text *why)
{
    static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&driver_lock);
    const uint32_t count = ask_platforms(found, why);
    pthread_mutex_unlock(&driver_lock);
    return count;
}

opencl_text opencl_describe(cl_device_id id, cl_device_info what)
{
    opencl_text t = {0};
    clGetDeviceInfo(id, what, sizeof t.text - 1, t.text, NULL);
    return t;
}

// These are 0 if the driver does not say.
static cl_uint short_property(cl_device_id id, cl_device_info what)
{
    cl_uint value = 0;
    clGetDeviceInfo(id, what, sizeof value, &value, NULL);
    return value;
}

static cl_ulong long_property(cl_device_id id, cl_device_info what)
{
    cl_ulong value = 0;
    clGetDeviceInfo(id, what, sizeof value, &value, NULL);
    return value;
}

static device_kind kind_of(cl_device_id id)
{
    const cl_device_type type = long_property(id, CL_DEVICE_TYPE);
    if (type & CL_DEVICE_TYPE_CPU)
        return type & CL_DEVICE_TYPE_GPU ? DEVICE_MODEL : DEVICE_CPU; // simulators claim every type
    if (type & CL_DEVICE_TYPE_GPU) {
        return short_property(id, CL_DEVICE_HOST_UNIFIED_MEMORY) ? DEVICE_INTEGRATED_GPU
                                                                 : DEVICE_GPU;
    }
    return DEVICE_ACCELERATOR;
}

static void find_fault(cl_device_id id, error_text *why)
{
    const opencl_text version = opencl_describe(id, CL_DEVICE_VERSION);
    if (strcmp(version.text, "OpenCL 1.2") < 0)
        set_error(why, "it has %.60s, and tela needs 1.2", version.text);
    if (!short_property(id, CL_DEVICE_AVAILABLE))
        set_error(why, "its driver says that it is not available");
    if (!short_property(id, CL_DEVICE_COMPILER_AVAILABLE))
        set_error(why, "its driver has no compiler");
    if (long_property(id, CL_DEVICE_LOCAL_MEM_SIZE) < LOCAL_BYTES) {
        set_error(why, "it has less than the %d bytes of local memory that tela needs",
                  LOCAL_BYTES);
    }
}

static bool matches_host(cl_device_id id)
{
    return short_property(id, CL_DEVICE_ADDRESS_BITS) == 64 && sizeof(void *) == 8 &&
           short_property(id, CL_DEVICE_ENDIAN_LITTLE) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
}

static void list_devices(device_list *found, error_text *why)
{
    cl_device_id ids[MAX_DEVICES];
    found->count = opencl_find(ids, why);
    for (uint32_t k = 0; k < found->count; k++) {
        device_info *d = &found->items[k];
        snprintf(d->name, sizeof d->name, "%.63s", opencl_describe(ids[k], CL_DEVICE_NAME).text);
        d->kind = kind_of(ids[k]);
        d->has_double = long_property(ids[k], CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
        d->runs_passes = d->has_double && matches_host(ids[k]);
        d->memory = long_property(ids[k], CL_DEVICE_GLOBAL_MEM_SIZE);
        // Bandwidth would be the better measure, but OpenCL does not state it.
        d->weight = (uint64_t)short_property(ids[k], CL_DEVICE_MAX_COMPUTE_UNITS) *
                    short_property(ids[k], CL_DEVICE_MAX_CLOCK_FREQUENCY);
        find_fault(ids[k], &d->unusable);
    }
}

static worker *open_worker(const worker_config *config, const device_list *chosen, error_text *why)
{
    return multi_device_open(config, chosen, &opencl_operations, why);
}

const backend opencl_backend = {list_devices, open_worker};
