#include "accel/cuda/driver.h"

#include <dlfcn.h>
#include <string.h>

#ifdef _WIN32
#define DRIVER_LIBRARY "nvcuda.dll"
#else
#define DRIVER_LIBRARY "libcuda.so.1"
#endif

// Two levels, so that the name is quoted after cuda.h has changed it.
#define QUOTE(name) #name
#define AS_SYMBOL(name) {QUOTE(name), offsetof(cuda_driver, name)},

static bool find_calls(void *library, cuda_driver *cu, error_text *why)
{
    static const struct {
        const char *name;
        size_t offset;
    } symbols[] = {DRIVER_CALLS(AS_SYMBOL)};
    for (size_t k = 0; k < sizeof symbols / sizeof *symbols; k++) {
        void *address = dlsym(library, symbols[k].name);
        if (!address)
            return set_error(why, "the NVIDIA driver has no %s; update it", symbols[k].name);
        memcpy((char *)cu + symbols[k].offset, &address, sizeof address);
    }
    return true;
}

bool cuda_load(cuda_driver *cu, error_text *why)
{
    // Never closed: the driver starts threads of its own.
    void *library = dlopen(DRIVER_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return set_error(why, "no NVIDIA driver is installed (%s)", dlerror());
    if (!find_calls(library, cu, why))
        return false;
    const CUresult code = cu->cuInit(0);
    return code == CUDA_SUCCESS ||
           set_error(why, "the NVIDIA driver does not start (%s)", cuda_error_name(cu, code));
}

const char *cuda_error_name(const cuda_driver *cu, CUresult code)
{
    const char *name;
    return cu->cuGetErrorName(code, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

uint32_t cuda_attribute(const cuda_driver *cu, CUdevice id, CUdevice_attribute what)
{
    int value = 0;
    cu->cuDeviceGetAttribute(&value, what, id);
    return (uint32_t)value;
}
