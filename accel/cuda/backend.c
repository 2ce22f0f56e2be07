// Finds the CUDA devices.
#include "accel/cuda/driver.h"
#include "accel/offload/multi_device.h"

enum {
    OLDEST_CAPABILITY = 75, // of the PTX in cmake/devices.cmake
    EMULATED_MAJOR = 9999,  // CUDA's old mark of a device that is software
};

static void find_fault(const cuda_driver *cu, CUdevice id, error_text *why)
{
    const uint32_t major = cuda_attribute(cu, id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    const uint32_t minor = cuda_attribute(cu, id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (10 * major + minor < OLDEST_CAPABILITY) {
        set_error(why,
                  "its compute capability is %u.%u, and tela needs %d.%d; try the opencl back end",
                  major, minor, OLDEST_CAPABILITY / 10, OLDEST_CAPABILITY % 10);
    }
    // sm_90 has machine code, which any driver of the same major version runs. PTX needs one as new
    // as the compiler.
    int version = 0;
    cu->cuDriverGetVersion(&version);
    if (version < (major == 9 ? CUDA_VERSION / 1000 * 1000 : CUDA_VERSION)) {
        set_error(why, "its driver is for CUDA %d.%d, and this build for %d.%d; update the driver",
                  version / 1000, version % 1000 / 10, CUDA_VERSION / 1000,
                  CUDA_VERSION % 1000 / 10);
    }
    if (cuda_attribute(cu, id, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED)
        set_error(why, "its compute mode is set to prohibited");
}

static device_kind kind_of(const cuda_driver *cu, CUdevice id)
{
    if (cuda_attribute(cu, id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) == EMULATED_MAJOR)
        return DEVICE_MODEL;
    return cuda_attribute(cu, id, CU_DEVICE_ATTRIBUTE_INTEGRATED) ? DEVICE_INTEGRATED_GPU
                                                                  : DEVICE_GPU;
}

static void describe(const cuda_driver *cu, int index, device_info *d)
{
    CUdevice id;
    size_t memory;
    if (cu->cuDeviceGet(&id, index) != CUDA_SUCCESS ||
        cu->cuDeviceGetName(d->name, sizeof d->name - 1, id) != CUDA_SUCCESS ||
        cu->cuDeviceTotalMem(&memory, id) != CUDA_SUCCESS) {
        set_error(&d->unusable, "its driver cannot describe it");
        return;
    }
    d->kind = kind_of(cu, id);
    d->has_double = d->runs_passes = true;
    d->memory = memory;
    // The kernels go at the speed of memory.
    d->weight = (uint64_t)(cuda_attribute(cu, id, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) / 1000) *
                cuda_attribute(cu, id, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
    find_fault(cu, id, &d->unusable);
}

static void list_devices(device_list *found, error_text *why)
{
    cuda_driver cu;
    int count = 0;
    if (cuda_load(&cu, why))
        cu.cuDeviceGetCount(&count);
    for (int index = 0; index < count && index < MAX_DEVICES; index++)
        describe(&cu, index, &found->items[found->count++]);
}

static worker *open_worker(const worker_config *config, const device_list *chosen, error_text *why)
{
    return multi_device_open(config, chosen, &cuda_operations, why);
}

const backend cuda_backend = {list_devices, open_worker};
