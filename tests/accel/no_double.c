// Preloaded, this makes every OpenCL device say that it has no double precision.
#define _GNU_SOURCE // for RTLD_NEXT
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    __typeof__(clGetDeviceInfo) *real = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    const cl_int code =
        real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG && param_value) {
        memset(param_value, 0, param_value_size);
    }
    return code;
}
